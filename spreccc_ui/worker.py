"""Runs one long change of the bank, and reports on standard output as lines of JSON.

python -m spreccc_ui.worker fetch|rebuild|update FOLDER
"""

import json
import sys

from spreccc_core.api import Workspace
from spreccc_core.errors import SpreccError


def _say(**message: object) -> None:
    print(json.dumps(message), flush=True)


def _run(task: str, workspace: Workspace) -> str:
    def progress(stage: str, done: int, total: int) -> None:
        _say(stage=stage, done=done, total=total)

    if task == "fetch":
        return str(workspace.fetch(progress=progress)[1])
    if task == "rebuild" or workspace.lacks_own_records():
        workspace.rebuild(progress=progress)
    return "The bank is up to date."


if __name__ == "__main__":
    try:
        _say(result=_run(sys.argv[1], Workspace(sys.argv[2])))
    except SpreccError as error:
        _say(error=str(error))
