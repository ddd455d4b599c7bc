"""The grid's two sides, and the plate that they give."""

import streamlit as st

from spreccc_core.models import Prediction
from spreccc_core.plates.optimise import (
    Axis,
    Hit,
    Question,
    Variable,
    default_variables,
    optimise,
    variables,
)
from spreccc_core.plates.plate import SHAPES
from spreccc_ui.optimise.owner import is_mine
from spreccc_ui.plate_view import show_plate
from spreccc_ui.predicting import current_construct, prediction_by
from spreccc_ui.stock_editor import bench_controls
from spreccc_ui.text import literal
from spreccc_ui.widgets import level_slider


def show_grid(hit: Hit) -> None:
    wells = st.radio("Wells", SHAPES, horizontal=True, key="grid wells", persist_state="session")
    rows, columns = SHAPES[wells]
    found, (precipitant, ph) = variables(hit), default_variables(hit)
    left, right = st.columns(2, gap="large")
    with left:
        across = _axis(f"Across the {columns} columns", "across", found, precipitant)
    with right:
        down = _axis(f"Down the {rows} rows", "down", found, ph)
    prediction, level = _protein()
    bench = bench_controls(wells)
    try:
        plate = optimise(
            hit, wells, bench, across=across, down=down, prediction=prediction, level=level
        )
    except Question as question:
        st.warning(literal(str(question)))
        return
    show_plate(plate, "optimised")


def _axis(label: str, side: str, found: dict[str, Variable], default: Variable | None) -> Axis:
    labels = list(found)
    with st.container(horizontal=True, wrap=False):
        name = st.selectbox(
            label,
            labels,
            labels.index(default.label) if default else None,
            format_func=lambda each: f"{each} ({found[each].unit or found[each].chemical})",
            key=f"{side} {labels} {default and default.label}",
            persist_state="session",
        )
        # A range belongs to one variable of one hit, and is not carried to another.
        low, high, step = (
            st.number_input(
                end,
                value=None,
                format="%g",
                placeholder="auto",
                key=f"{side} {end} {found.get(name or '')}",
                persist_state="session",
                width=90,
            )
            for end in ("From", "To", "Step")
        )
    return Axis(name, low, high, step)


def _protein() -> tuple[Prediction | None, float | None]:
    """The prediction for the hit's protein, and the level of the intervals if they set ranges."""
    construct = current_construct()
    if construct is None:
        return None, None
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        if not is_mine(construct):
            return None, None
        ranges = st.toggle("Ranges from its prediction", key="predicted", persist_state="session")
        return prediction_by("calibrated", construct), level_slider() if ranges else None
