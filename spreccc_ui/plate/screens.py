"""The screens, and one screen's wells, ranked for the protein."""

from contextlib import suppress
from typing import Any

import streamlit as st

from spreccc_core.chemistry import Component
from spreccc_core.errors import InputError
from spreccc_core.models import Prediction
from spreccc_core.plates.design import read_sample_buffer
from spreccc_core.plates.exports.facts import recipe
from spreccc_core.plates.screen_ranking import RankedScreen, caveat, rank_screens
from spreccc_core.spreadsheets import csv_bytes
from spreccc_ui.plate.designed import SAMPLE_BUFFER
from spreccc_ui.screen_import import available_screens
from spreccc_ui.session import remembered
from spreccc_ui.text import literal

_COVERS = "The share of the predicted recipes that it covers. A near miss counts in part."


def show_screens(prediction: Prediction) -> None:
    screens = available_screens()
    buffer: tuple[Component, ...] = ()
    with suppress(InputError):  # the designed plate's tab says what is wrong with it
        buffer = read_sample_buffer(st.session_state.get(SAMPLE_BUFFER, ""))
    ranked = remembered(
        "ranked screens",
        (prediction, screens, buffer),
        lambda: rank_screens(prediction, screens, buffer),
    )
    if warning := caveat(prediction):
        st.warning(warning)
    rows = [
        {
            "Screen": each.screen.name,
            "Wells": len(each.wells),
            "Covers": 100 * each.score,
            "Same chemicals": 100 * each.chance,
            "Wells with a precedent": each.matches,
        }
        for each in ranked
    ]
    exact = "The chance that a deposited recipe for this protein has one well's chemicals."
    columns = {"Covers": _percent(_COVERS), "Same chemicals": _percent(exact)}
    st.dataframe(rows, column_config=columns)
    st.caption(
        "These figures rank agreement with deposited recipes. They are not odds of a crystal."
    )
    by_name = {each.screen.name: each for each in ranked}
    _show_wells(by_name[st.selectbox("Wells of", by_name, width=420)])


def _show_wells(ranked: RankedScreen) -> None:
    rows = [
        {
            "Well": each.well.name,
            "Covers": 100 * each.score,
            "Condition": recipe(*each.well.components),
            "Why": each.reason,
            "Nearest precedent": each.precedent,
            "Its recipe": each.precedent_recipe,
            "Warnings": " ".join(each.warnings),
        }
        for each in ranked.wells
    ]
    st.dataframe(rows, column_config={"Covers": _percent(_COVERS)}, placeholder="")
    if ranked.screen.credit:
        st.caption(literal(ranked.screen.credit))
    st.download_button(
        "Download the ranked wells", lambda: csv_bytes(rows), "screen-wells.csv", on_click="ignore"
    )


def _percent(explanation: str) -> Any:
    return st.column_config.NumberColumn(format="%.1f%%", help=explanation)
