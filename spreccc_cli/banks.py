"""Commands that fill or train a bank."""

from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from spreccc_cli.terminal import BankOption, printable, progress_bars
from spreccc_core.errors import BankError


def build(
    records: Annotated[Path, typer.Option(help="A table, or a folder of mmCIF files.")],
    bank: BankOption = None,
    before: Annotated[
        datetime | None, typer.Option(formats=["%Y-%m-%d"], help="Keep only earlier entries.")
    ] = None,
) -> None:
    """Replace the bank with one of these records. To add the lab's own, use `records add`."""
    from spreccc_cli.summaries import bank_summary, reading_summary
    from spreccc_core.api import Workspace
    from spreccc_core.bank import STARTER

    workspace, replaced = Workspace(bank), None
    with suppress(BankError):
        replaced = workspace.store.provenance()
    with progress_bars() as progress:
        built, reading = workspace.build(
            records, before=before.date() if before else None, progress=progress
        )
    print(*reading_summary(reading), *bank_summary(built), sep="\n")
    if replaced and replaced.source not in (built.provenance.source, STARTER):
        print(
            f"This replaces the bank of {printable(replaced.source)}; a download is kept, for "
            "`spreccc fetch`. To add records to a bank instead, use `spreccc records add`."
        )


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
