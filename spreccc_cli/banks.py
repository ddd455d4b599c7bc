"""Commands that fill or train a bank."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from spreccc_cli.terminal import BankOption, progress_bars


def build(
    records: Annotated[Path, typer.Option(help="A table, or a folder of mmCIF files.")],
    bank: BankOption = None,
    before: Annotated[
        datetime | None, typer.Option(formats=["%Y-%m-%d"], help="Keep only earlier entries.")
    ] = None,
) -> None:
    """Make a bank from records."""
    from spreccc_cli.summaries import bank_summary, rejected_summary
    from spreccc_core.api import Workspace

    with progress_bars() as progress:
        built, rejected = Workspace(bank).build(
            records, before=before.date() if before else None, progress=progress
        )
    print(*rejected_summary(rejected), *bank_summary(built), sep="\n")


def train(
    bank: BankOption = None,
    epochs: Annotated[int, typer.Option(min=1)] = 5,
    seed: Annotated[int, typer.Option(min=0)] = 0,
) -> None:
    """Fit the models' parameters to the bank."""
    from spreccc_core.api import Workspace

    with progress_bars() as progress:
        trained = Workspace(bank).train(epochs=epochs, seed=seed, progress=progress)
    print(f"Trained on {len(trained):,} records. Predictions from this bank now use these fits.")
