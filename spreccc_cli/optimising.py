"""The command that lays a grid around a hit."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from spreccc_cli.terminal import (
    BankOption,
    CleaveOption,
    ComplexOption,
    JsonOption,
    SampleOption,
    printable,
    read_input,
)
from spreccc_core.errors import InputError

RangeOption = Annotated[
    str | None, typer.Option(metavar="LOW:HIGH", help="In the unit that the recipe uses.")
]
StepOption = Annotated[float | None, typer.Option(help="Alone, it is laid around the hit.")]


def optimise(
    recipe: Annotated[str, typer.Argument(help="Such as '20% PEG 3350, 0.1 M Tris pH 8.5'.")],
    wells: Annotated[int, typer.Option(help="24 or 96.")] = 24,
    as_json: JsonOption = False,
    out: Annotated[Path | None, typer.Option(help="Write the plate to this file.")] = None,
    across: Annotated[
        str | None, typer.Option(help="What the columns vary. Default: the precipitant.")
    ] = None,
    across_range: RangeOption = None,
    across_step: StepOption = None,
    down: Annotated[str | None, typer.Option(help="What the rows vary. Default: pH.")] = None,
    down_range: RangeOption = None,
    down_step: StepOption = None,
    volume: Annotated[
        float | None, typer.Option(help="µL a well. Default: 500, or 200 for 96 wells.")
    ] = None,
    pipette_minimum: Annotated[float, typer.Option(help="The pipette's minimum, in µL.")] = 1.0,
    only_my_stocks: Annotated[
        bool, typer.Option("--only-my-stocks", help="Propose no stock beyond the saved list.")
    ] = False,
    by_hand: Annotated[
        bool, typer.Option("--add-by-hand", help="Keep unknown compounds, as text on the sheet.")
    ] = False,
    sequence: Annotated[
        str | None,
        typer.Option(
            metavar="FILE|-", help="Its prediction sets the ranges, drops and temperature."
        ),
    ] = None,
    level: Annotated[float, typer.Option(help="The share inside those intervals.")] = 0.75,
    sample: SampleOption = None,
    one_complex: ComplexOption = False,
    cleave: CleaveOption = False,
    bank: BankOption = None,
) -> None:
    """Lay a grid of conditions around a hit, with the volumes to pipette."""
    from spreccc_cli.plate_output import output_plate
    from spreccc_core import api
    from spreccc_core.plates import optimise as grids
    from spreccc_core.plates.mixing import Bench, default_volume

    if not sequence and (sample or one_complex or cleave):
        raise InputError(
            "--sample, --complex and --cleave describe a protein. Add --sequence FILE."
        )
    try:
        hit = grids.read_hit(recipe, by_hand=by_hand)
    except grids.Question as unclear:
        if by_hand or not grids.unknown_phrases(recipe):
            raise
        raise InputError(f"{unclear} To keep what is unknown, give --add-by-hand.") from None
    prediction = None
    if sequence:
        text, opened = read_input(sequence), api.open_bank(bank)
        construct = api.read_construct(text, opened, one_complex=one_complex, cleave=cleave)
        prediction = api.predict(construct, api.load_model(opened, "calibrated"), sample=sample)
    stocks = api.Workspace(bank).stocks.load()
    volume = default_volume(wells) if volume is None else volume
    plate = grids.optimise(
        hit,
        wells,
        Bench(volume, pipette_minimum, stocks, only_my_stocks),
        across=grids.Axis(across, *_ends(across_range), across_step),
        down=grids.Axis(down, *_ends(down_range), down_step),
        prediction=prediction,
        level=level,
    )
    output_plate(plate, as_json, out)
    if as_json or out:  # what was assumed must be seen, wherever the plate goes
        for note in hit.notes:
            print(printable(note), file=sys.stderr)


def _ends(text: str | None) -> tuple[float | None, float | None]:
    if text is None:
        return None, None
    try:
        low, high = (float(end) if end.strip() else None for end in text.split(":"))
    except ValueError:
        raise InputError(f"Write a range as LOW:HIGH, like 14:24, not “{text}”.") from None
    return low, high
