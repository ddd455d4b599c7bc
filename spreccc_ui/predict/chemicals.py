"""Chemicals by probability beside their baselines, and the technique."""

from collections import Counter

import numpy as np
import streamlit as st

from spreccc_core.bank import TECHNIQUES
from spreccc_core.models import Prediction
from spreccc_ui.theme import MODEL_COLOURS, draw, figure

_SHOWN = 12


def show_chemicals(prediction: Prediction, *others: Prediction) -> None:
    st.header("Chemicals", anchor=False)
    names, baseline = prediction.variables.chemicals, prediction.bank.background
    chances = {each.model_name: each.presence for each in (prediction, *others)}
    chances["baseline"] = baseline.presence
    order = np.argsort(-prediction.presence[: len(names)], kind="stable")
    bars = [
        {
            "type": "bar",
            "orientation": "h",
            "name": model,
            "y": [names[column] for column in order[:_SHOWN]],
            "x": 100 * presence[order[:_SHOWN]],
            "marker": {"color": MODEL_COLOURS[model]},
            "hovertemplate": "%{y}: %{x:.1f}%",
        }
        for model, presence in chances.items()
    ]
    percent = st.column_config.NumberColumn(format="%.1f%%")
    left, right = st.columns([3, 2])
    with left:
        x_title = "Probability of being in the reservoir (%)"
        draw(figure(bars, x_title, "", 440, yaxis={"autorange": "reversed"}), "chemicals")
    with right:
        table = {"Chemical": [names[column] for column in order]}
        table |= {model: list(100 * presence[order]) for model, presence in chances.items()}
        st.dataframe(table, column_config=dict.fromkeys(chances, percent), height=248)
        likeliest = np.argsort(-prediction.technique, kind="stable")[:3]
        techniques = {
            "Technique": [TECHNIQUES[number] for number in likeliest],
            prediction.model_name: 100 * prediction.technique[likeliest],
            "baseline": 100 * baseline.technique[likeliest],
        }
        st.dataframe(techniques, column_config=dict.fromkeys(chances, percent))
        drops = Counter(
            filter(None, prediction.bank.column("drop_type", prediction.neighbours.rows))
        )
        if drops:
            counts = ", ".join(f"{count:,} {drop}" for drop, count in drops.most_common())
            st.caption(f"Vapor diffusion among the neighbours: {counts}.")
