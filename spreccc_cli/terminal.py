"""Options, input and output that the commands share."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from functools import cache
from pathlib import Path
from typing import Annotated, Any

import typer

from spreccc_core.errors import InputError
from spreccc_core.progress import Progress

BankOption = Annotated[
    Path | None, typer.Option("--bank", help="The bank's folder. Default: your data folder.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]
SampleOption = Annotated[
    str | None,
    typer.Option(help="soluble, detergent or 'lipidic cubic phase'. Default: as suggested."),
]
ComplexOption = Annotated[bool, typer.Option("--complex", help="The records are one complex.")]
CleaveOption = Annotated[bool, typer.Option("--cleave", help="The tag will be cleaved.")]
InputArgument = Annotated[str, typer.Argument(metavar="FILE|-", help="A file, or - for stdin.")]


def read_input(name: str) -> str:
    from spreccc_core.sequence import MAX_INPUT_BYTES
    from spreccc_core.sequence.decoding import decode

    try:
        with nullcontext(sys.stdin.buffer) if name == "-" else Path(name).open("rb") as file:
            return decode(file.read(MAX_INPUT_BYTES + 1), "The input" if name == "-" else name)
    except OSError as error:
        raise InputError(f"Cannot read {name}: {error.strerror}.") from error


def printable(text: str) -> str:
    """One line, without the control characters that a terminal would obey."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def print_json_list(items: Iterable[str]) -> None:
    """Stream a JSON list of items that are JSON already. Nothing is printed before the first."""
    opening = "["
    for item in items:
        sys.stdout.write(f"{opening}\n{item}")
        opening = ","
    print("[]" if opening == "[" else "\n]")


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """A bar a stage, with the time left, on standard error."""
    tasks: dict[str, Any] = {}
    with ExitStack() as shown:

        @cache
        def bars() -> Any:
            from rich import console, progress

            display = progress.Progress(console=console.Console(stderr=True), redirect_stdout=False)
            return shown.enter_context(display)

        def report(stage: str, done: int, total: int) -> None:
            if done:  # a job that is refused at once prints only its refusal
                if stage not in tasks:
                    tasks[stage] = bars().add_task(stage)
                bars().update(tasks[stage], completed=done, total=total)

        yield report
