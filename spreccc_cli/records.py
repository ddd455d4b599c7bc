"""Commands for the lab's own results."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from spreccc_cli.terminal import BankOption, printable, progress_bars
from spreccc_core.errors import InputError

if TYPE_CHECKING:
    from spreccc_core.api import Workspace

commands = typer.Typer(help="The lab's own results, which join the bank.")


@commands.command()
def add(
    file: Annotated[Path, typer.Argument(help="A table, an mmCIF file or a folder of them.")],
    bank: BankOption = None,
) -> None:
    """Import records. Bad rows are reported, and the good ones kept."""
    from spreccc_cli.summaries import reading_summary
    from spreccc_core.api import Workspace
    from spreccc_core.sources import read_entries

    workspace, reading = Workspace(bank), read_entries(file, own=True)
    for line in reading_summary(reading):
        print(line)
    if not reading.entries:
        raise InputError(f"No record of {file.name} can be read.")
    print(printable(str(workspace.own_records.add(reading.entries))))
    _update(workspace)


@commands.command()
def remove(ids: list[str], bank: BankOption = None) -> None:
    """Remove records by id."""
    from spreccc_core.api import Workspace

    workspace = Workspace(bank)
    print(f"{workspace.own_records.remove(ids):,} removed.")
    _update(workspace)


@commands.command(name="list")
def list_records(bank: BankOption = None) -> None:
    """Print the records as CSV."""
    from spreccc_core.api import Workspace
    from spreccc_core.spreadsheets import csv_bytes
    from spreccc_core.workspace.own_records import entry_row

    rows = [entry_row(entry) for entry in Workspace(bank).own_records.entries()]
    typer.echo(csv_bytes(rows), nl=False)


@commands.command()
def template() -> None:
    """Print a CSV table to fill in."""
    from spreccc_core.sources import template_csv

    print(template_csv(), end="")


def _update(workspace: "Workspace") -> None:
    if workspace.lacks_own_records():
        with progress_bars() as progress:
            workspace.rebuild(progress=progress)
