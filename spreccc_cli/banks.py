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
    from spreccc_cli.summaries import bank_summary, reading_summary
    from spreccc_core.api import Workspace

    with progress_bars() as progress:
        built, reading = Workspace(bank).build(
            records, before=before.date() if before else None, progress=progress
        )
    print(*reading_summary(reading), *bank_summary(built), sep="\n")


def fetch(bank: BankOption = None) -> None:
    """Download the whole PDB from RCSB, or resume or update the download, and make the bank."""
    from spreccc_cli.summaries import bank_summary, reading_summary
    from spreccc_core.api import Workspace

    with progress_bars() as progress:
        built, report, reading = Workspace(bank).fetch(progress=progress)
    print(report, *reading_summary(reading, most=10), *bank_summary(built), sep="\n")


def rebuild(bank: BankOption = None) -> None:
    """Read the bank's entries again with today's parser and lexicon. Needs no network."""
    from spreccc_cli.summaries import bank_summary
    from spreccc_core.api import Workspace

    with progress_bars() as progress:
        built = Workspace(bank).rebuild(progress=progress)
    print(*bank_summary(built), sep="\n")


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
