"""Whether a chemical's probability can be taken at its word."""

import math
from collections.abc import Sequence

import plotly.graph_objects as go
import streamlit as st

from spreccc_core.evaluation import Evaluation
from spreccc_core.evaluation.comparison import ALL
from spreccc_core.evaluation.run import VALIDATION
from spreccc_core.evaluation.tables import Row
from spreccc_ui.evaluation.charts import (
    COLOURS,
    COUNT_AXIS,
    GUIDE,
    column,
    diagonal,
    known,
    model_trace,
    scaled,
    show,
)
from spreccc_ui.theme import faded, figure

READING = (
    "Predictions are grouped by probability. A point on the dashed line means what it says; "
    "under the line the model promised too much. Whiskers are 95% Wilson intervals, which take "
    "the queries as independent and so are somewhat too short."
)
_LOG_TICKS = [0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100]


def show_reliability(evaluation: Evaluation) -> None:
    st.caption(f"Queries of {evaluation.about['periods'][VALIDATION]}.")
    pooled = evaluation.select("chemicals", chemical=ALL)
    left, right = st.columns(2)
    with left:
        show("Reliability, all chemicals together", reliability_figure(pooled), READING)
    with right:
        chart = reliability_figure(pooled)
        least = min((p for row in pooled for p in row["predicted"] if p), default=0.001)
        axis = {"type": "log", "tickvals": _LOG_TICKS, "range": [math.log10(50 * least), 2.05]}
        chart.update_layout(xaxis=axis, yaxis=axis).update_shapes(x0=50 * least, y0=50 * least)
        reading = "The same on logarithmic axes, which spread out the many small probabilities."
        show("Reliability of small probabilities", chart, reading)
    show(
        "Skill for each chemical",
        _skill_figure([row for row in evaluation.select("chemicals") if row["chemical"] != ALL]),
        "A point is a chemical: hover for its name. Above the dashed line the model's "
        "probabilities beat the baseline's. Rare chemicals, on the left, scatter more by chance.",
    )


def reliability_figure(rows: Sequence[Row]) -> go.Figure:
    """`rows` has a row of the chemicals table for each model."""
    traces = []
    for row in rows:
        shares = row["observed"]
        reaches = list(map(_wilson_reach, shares, row["counts"]))
        whiskers = {
            "array": [100 * above for _, above in reaches],
            "arrayminus": [100 * below for below, _ in reaches],
            "color": faded(COLOURS[row["model"]], 0.5),
            "thickness": 1,
            "width": 0,
        }
        traces.append(
            model_trace(
                row["model"],
                scaled(row["predicted"], 100),
                scaled(shares, 100),
                "lines+markers",
                error_y=whiskers,
                customdata=row["counts"],
                hovertemplate="%{customdata:,} predictions near %{x:.3g}%: used in %{y:.3g}%",
            )
        )
    top = max((value for trace in traces for value in (*trace["x"], *trace["y"])), default=100)
    axes = "Predicted probability (%)", "Reservoirs that held the chemical (%)"
    return figure(traces, *axes, 400, shapes=[diagonal(0, top)])


def _wilson_reach(share: float, count: int) -> tuple[float, float]:
    """How far the 95% interval of a proportion reaches below it and above it."""
    pull = 1.96**2 / count
    middle = (share + pull / 2) / (1 + pull)
    half = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return share - middle + half, middle + half - share


def _skill_figure(rows: Sequence[Row]) -> go.Figure:
    traces = []
    for model in ("published", "calibrated"):
        own = [row for row in known(rows, "skill") if row["model"] == model and row["uses"]]
        traces.append(
            model_trace(
                model,
                column(own, "uses"),
                column(own, "skill", 100),
                "markers",
                text=column(own, "chemical"),
                hovertemplate="%{text}: %{y:.1f}% in %{x:,} uses",
            )
        )
    chart = figure(traces, "Queries that used the chemical (log scale)", "Skill (%)", 380)
    return chart.update_xaxes(COUNT_AXIS).add_hline(0, line=GUIDE)
