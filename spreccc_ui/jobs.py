"""Long changes of the bank, which outlive the tab that started them.

Each runs in a process of its own, so that it neither slows visitors nor leaves its memory behind.
"""

import json
import subprocess
import sys
import threading
import time
from dataclasses import dataclass, replace
from pathlib import Path
from queue import Queue

import streamlit as st


@dataclass(frozen=True)
class Status:
    stage: str = "Starting"
    done: int = 0
    total: int = 1
    stage_began: float = 0.0
    result: str | None = None
    error: str | None = None

    @property
    def seconds_left(self) -> float | None:
        elapsed = time.monotonic() - self.stage_began
        return elapsed * (self.total - self.done) / self.done if self.done and elapsed > 2 else None


class Jobs:
    """Runs the tasks of `spreccc_ui.worker` one after another."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.status = Status()
        self._waiting: Queue[str] = Queue()
        threading.Thread(target=self._serve, daemon=True).start()

    @property
    def busy(self) -> bool:
        return self._waiting.unfinished_tasks > 0

    def start(self, task: str) -> None:
        self._waiting.put(task)

    def _serve(self) -> None:
        while task := self._waiting.get():
            self.status = Status()
            try:
                self._follow(task)
            except (OSError, ValueError) as error:
                self.status = Status(error=f"The job could not be run: {error}")
            self._waiting.task_done()

    def _follow(self, task: str) -> None:
        command = [sys.executable, "-P", "-m", "spreccc_ui.worker", task, str(self.folder)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as worker:
            for message in map(json.loads, worker.stdout or ()):
                if message.get("stage") != self.status.stage:
                    message["stage_began"] = time.monotonic()
                self.status = replace(self.status, **message)
        if worker.returncode:
            self.status = Status(error="The job stopped early. The old bank is whole: try again.")


@st.cache_resource
def jobs(folder: Path) -> Jobs:
    return Jobs(folder)
