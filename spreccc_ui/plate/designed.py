"""The wishes, and the plate that meets them."""

from collections import Counter

import streamlit as st

from spreccc_core.models import Prediction
from spreccc_core.plates.design import Wishes, design_plate, read_sample_buffer, split_names
from spreccc_core.plates.plate import SHAPES, Plate
from spreccc_ui.plate_view import show_plate
from spreccc_ui.session import remembered
from spreccc_ui.stock_editor import bench_controls

SAMPLE_BUFFER = "sample buffer"
_ANY_PH = (3.0, 11.0)


def show_designed(prediction: Prediction) -> None:
    left, middle, right = st.columns([1, 2, 2], gap="medium", vertical_alignment="center")
    wells = left.radio("Wells", SHAPES, 1, horizontal=True, key="wells", persist_state="session")
    ph_range = middle.slider(
        "pH range",
        *_ANY_PH,
        _ANY_PH,
        0.1,
        "%.1f",
        key="pH range",
        help="Narrowing it also leaves out wells with no buffer.",
        persist_state="session",
    )
    avoid_hazards = right.toggle(
        "Avoid hazardous chemicals",
        key="avoid hazards",
        help="Cacodylate, cadmium, cobalt, nickel, azide, dioxane and the like.",
        persist_state="session",
    )
    left, right = st.columns(2)
    avoid = left.text_input(
        "Chemicals to avoid",
        max_chars=1000,
        key="avoid",
        placeholder="MPD, phosphate, PEG 8000",
        persist_state="session",
    )
    sample_buffer = right.text_input(
        "Your sample buffer",
        max_chars=1000,
        key=SAMPLE_BUFFER,
        placeholder="20 mM HEPES pH 7.5, 150 mM NaCl, 5 mM CaCl2",
        help="No invented well will risk salt crystals with it.",
        persist_state="session",
    )
    # Every control is drawn before anything is refused, so that none vanishes with the plate.
    bench = bench_controls(wells)
    wishes = Wishes(
        wells,
        None if ph_range == _ANY_PH else ph_range,
        split_names(avoid),
        avoid_hazards,
        read_sample_buffer(sample_buffer),
    )
    plate = remembered(
        "designed plate",
        (prediction, bench, wishes),
        lambda: design_plate(prediction, bench, wishes),
    )
    st.markdown(_summary(plate))
    show_plate(plate, "designed")


def _summary(plate: Plate) -> str:
    counts = Counter(well.source for well in plate.wells)
    stocks = {portion.stock for well in plate.wells for portion in well.pipette}
    return (
        f"Precedents: **{counts['precedent']}** · variations on them: **{counts['variation']}** · "
        f"exploring: **{counts['exploration']}** · stocks: **{len(stocks)}**"
    )
