"""Designed plates beside the screens on the shelf."""

import streamlit as st

from spreccc_core.evaluation import Evaluation
from spreccc_core.evaluation.plates import DESIGNED
from spreccc_ui.evaluation.charts import interval_bars, show
from spreccc_ui.theme import BLUE, GREY


def show_plates(evaluation: Evaluation) -> None:
    rows = evaluation.tables["plates"]
    st.markdown(
        f"For {rows[0]['queries']:,} queries of {evaluation.about['periods']['validation']}: "
        "does any well have exactly the deposited set of reservoir chemicals? **This measures "
        "agreement with what was deposited, not crystals grown.**"
    )
    chart = interval_bars(
        rows,
        "hit",
        [row["plate"] for row in rows],
        [BLUE if row["plate"] in DESIGNED.values() else GREY for row in rows],
        "Queries whose deposited chemicals are in a well (%)",
    )
    show(
        "Plates and screens",
        chart,
        "Further right is better, and whiskers are 95% bootstrap intervals. A deposited recipe has "
        "usually been optimised, so a screen can give the first crystal and still miss here.",
    )
