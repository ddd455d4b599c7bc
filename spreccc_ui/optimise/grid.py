"""The grid's two sides, and the plate that they give."""

from dataclasses import replace

import streamlit as st

from spreccc_core.models import Prediction
from spreccc_core.plates.chelators import with_chelator_warnings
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
    prediction, sequence, level = _protein()
    bench = bench_controls(wells)
    try:
        plate = optimise(
            hit, wells, bench, across=across, down=down, prediction=prediction, level=level
        )
    except Question as question:
        st.warning(literal(str(question)))
        return
    show_plate(with_chelator_warnings(replace(plate, sequence=sequence)), "optimised")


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


def _protein() -> tuple[Prediction | None, str | None, float]:
    """The prediction that sets the open ranges, the plate's sequence, and the interval level."""
    construct, level = current_construct(), 0.75
    if construct is None:
        return None, None, level
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        mine = st.toggle(
            f"The hit is of my protein ({literal(construct.name)})",
            True,
            key="own hit",
            persist_state="session",
        )
        if not mine:
            return None, None, level
        if st.toggle("Ranges from its prediction", key="predicted", persist_state="session"):
            return prediction_by("calibrated", construct), construct.sequence, level_slider()
    return None, construct.sequence, level
