"""The command that measures the models."""

import json
from datetime import datetime
from typing import Annotated

import typer

from spreccc_cli.terminal import BankOption, JsonOption, progress_bars


def evaluate(
    bank: BankOption = None,
    as_json: JsonOption = False,
    split: Annotated[
        datetime, typer.Option(formats=["%Y-%m-%d"], help="Fit on entries before this day.")
    ] = datetime(2018, 1, 1),
) -> None:
    """Fit on earlier entries, score on later ones, and save the tables for the Evaluation page."""
    from spreccc_cli.summaries import evaluation_summary
    from spreccc_core import api

    with progress_bars() as progress:
        evaluation = api.evaluate(bank, split=split.date(), progress=progress)
    if as_json:
        print(json.dumps({"about": evaluation.about, **evaluation.tables}))
    else:
        print(*evaluation_summary(evaluation), sep="\n")
