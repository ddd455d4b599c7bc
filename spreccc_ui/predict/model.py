"""Choosing the model and the sample type, and the verdict."""

import streamlit as st

from spreccc_core.api import MODELS
from spreccc_core.bank import SAMPLES
from spreccc_core.models import Prediction
from spreccc_core.sequence import Construct
from spreccc_ui.predicting import choices, neighbours_by, prediction_by


def run_models(construct: Construct) -> list[Prediction]:
    """The chosen model's prediction, and that of the one laid over it, if any."""
    verdict, chosen = st.empty(), choices(construct)
    with st.container(horizontal=True):
        name = st.selectbox("Model", MODELS, key="model", persist_state="session", width=200)
        other = st.selectbox(
            "Compare with",
            [model for model in MODELS if model not in (name, "baseline")],
            index=None,
            placeholder="the baseline only",
            key=f"compared with {name}",
            persist_state="session",
            width=200,
        )
        if "calibrated" in (name, other):
            suggested = neighbours_by("calibrated", construct).sample
            chosen.sample = st.selectbox(
                "Sample type",
                SAMPLES,
                index=SAMPLES.index(suggested),
                format_func=lambda each: f"{each} (suggested)" if each == suggested else each,
                key=f"sample of {hash(construct)} {suggested}",
                persist_state="session",
                help="Membrane proteins crystallize in other conditions. The suggestion comes "
                "from the sequence and its neighbours; only the calibrated model uses it.",
                width=280,
            )
    predictions = [prediction_by(model, construct) for model in (name, other) if model]
    verdict.info(predictions[0].verdict)
    return predictions
