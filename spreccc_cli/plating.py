"""The command that designs a plate for a sequence."""

from pathlib import Path
from typing import Annotated

import typer

from spreccc_cli.terminal import (
    BankOption,
    CleaveOption,
    ComplexOption,
    InputArgument,
    JsonOption,
    SampleOption,
    read_input,
)


def plate(
    file: InputArgument,
    bank: BankOption = None,
    wells: Annotated[int, typer.Option(help="24 or 96.")] = 96,
    as_json: JsonOption = False,
    out: Annotated[
        Path | None, typer.Option(help="Write .html, .csv, .xlsx, .xml or .json.")
    ] = None,
    volume: Annotated[
        float | None, typer.Option(help="µL a well. Default: 500 for 24 wells, 200 for 96.")
    ] = None,
    pipette_minimum: Annotated[float, typer.Option(help="The least volume, in µL.")] = 1.0,
    ph: Annotated[
        tuple[float, float] | None, typer.Option(metavar="LOW HIGH", help="The range of pH.")
    ] = None,
    avoid: Annotated[
        list[str] | None, typer.Option(help="Chemicals or ions, as in 'MPD, phosphate'.")
    ] = None,
    avoid_hazards: Annotated[
        bool, typer.Option("--avoid-hazards", help="No cacodylate, cadmium, dioxane and the like.")
    ] = False,
    sample_buffer: Annotated[str, typer.Option(help="What the protein is in.")] = "",
    only_my_stocks: Annotated[
        bool, typer.Option("--only-my-stocks", help="Use only the saved stock list.")
    ] = False,
    sample: SampleOption = None,
    one_complex: ComplexOption = False,
    cleave: CleaveOption = False,
) -> None:
    """Design a plate for one sequence."""
    from spreccc_cli.plate_output import output_plate
    from spreccc_core import api
    from spreccc_core.plates.design import Wishes, design_plate, read_sample_buffer, split_names
    from spreccc_core.plates.mixing import Bench, default_volume

    avoided = split_names(";".join(avoid or ()))
    wishes = Wishes(wells, ph, avoided, avoid_hazards, read_sample_buffer(sample_buffer))
    text, opened = read_input(file), api.open_bank(bank)
    stocks = api.Workspace(bank).stocks.load()
    volume_ul = default_volume(wells) if volume is None else volume
    bench = Bench(volume_ul, pipette_minimum, stocks, only_my_stocks)
    construct = api.read_construct(text, opened, one_complex=one_complex, cleave=cleave)
    prediction = api.predict(construct, api.load_model(opened, "calibrated"), sample=sample)
    output_plate(design_plate(prediction, bench, wishes), as_json, out)
