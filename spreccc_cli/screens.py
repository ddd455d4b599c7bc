"""Commands for the lab's own screens."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from spreccc_cli.terminal import BankOption, printable
from spreccc_core.errors import InputError

if TYPE_CHECKING:
    from spreccc_core.workspace.screens import SavedScreens

commands = typer.Typer(help="The screens that are ranked: the shipped ones and the lab's own.")


@commands.command()
def add(
    file: Annotated[Path, typer.Argument(help="Rock Maker XML, CSV or Excel.")],
    name: Annotated[str | None, typer.Option(help="Default: the file's name.")] = None,
    bank: BankOption = None,
) -> None:
    """Import a screen. Wells that cannot be read are reported, and the others kept."""
    from dataclasses import replace

    from spreccc_core.plates.screens import read_screen

    screen = read_screen(file)
    screen = replace(screen, name=name or screen.name)
    _saved(bank).add(screen)
    print(printable(f"{screen.name}: {len(screen.wells):,} of its wells imported."))
    for fault in screen.left_out:
        print(printable(f"Left out: {fault}"))


@commands.command(name="list")
def list_screens(
    name: Annotated[str | None, typer.Argument(help="A screen whose wells to print.")] = None,
    bank: BankOption = None,
) -> None:
    """List the screens, or the wells of one."""
    from spreccc_core.plates.exports.facts import recipe

    screens = {screen.name.casefold(): screen for screen in _saved(bank).all()}
    if name is None:
        lines = [f"{s.name}: {len(s.wells):,} wells. {s.credit}" for s in screens.values()]
    elif screen := screens.get(name.casefold()):
        lines = [f"{well.name:<4} {recipe(*well.components)}" for well in screen.wells]
        lines += [f"Left out: {fault}" for fault in screen.left_out]
    else:
        raise InputError(f'There is no screen called "{name}". See: spreccc screens list')
    print("\n".join(map(printable, lines)))


@commands.command()
def remove(name: str, bank: BankOption = None) -> None:
    """Remove an imported screen."""
    _saved(bank).remove(name)
    print(printable(f"{name} removed."))


def _saved(bank: Path | None) -> "SavedScreens":
    from spreccc_core.api import Workspace

    return Workspace(bank).screens
