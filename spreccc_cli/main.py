"""The `spreccc` command. Each subcommand imports what it needs when it runs."""

import sys
from typing import Annotated

import typer

from spreccc_cli import banks, evaluating, optimising, plating, predicting, records, screens
from spreccc_cli.terminal import printable
from spreccc_core.errors import SpreccError

app = typer.Typer(
    help="From a protein sequence to crystallization conditions.",
    add_completion=False,
    pretty_exceptions_enable=False,  # they print local variables, and so sequences
)
for command in (
    predicting.app,
    predicting.predict,
    plating.plate,
    optimising.optimise,
    predicting.parse,
    banks.fetch,
    banks.build,
    banks.rebuild,
    banks.train,
    evaluating.evaluate,
):
    app.command()(command)
app.add_typer(records.commands, name="records")
app.add_typer(screens.commands, name="screens")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"SPreCC {version('spreccc')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print it.")
    ] = False,
) -> None:
    pass


def main() -> None:
    try:
        status = app(args=sys.argv[1:] or ["--help"], standalone_mode=False)
    except SpreccError as error:
        _refuse(str(error))
    except typer.Abort:
        sys.exit(130)
    except typer.TyperException as error:
        _refuse(error.format_message())
    sys.exit(status or 0)


def _refuse(message: str) -> None:
    print(f"spreccc: {printable(message)}", file=sys.stderr)
    sys.exit(2)
