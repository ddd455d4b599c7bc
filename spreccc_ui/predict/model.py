"""Choosing the model, and its verdict."""

import streamlit as st

from spreccc_core.api import MODELS, predict
from spreccc_core.bank import Bank
from spreccc_core.models import Prediction
from spreccc_core.sequence import Construct
from spreccc_ui.page import shared_model
from spreccc_ui.session import remembered


def prediction_by(name: str, construct: Construct) -> Prediction:
    model = shared_model(name)
    return remembered(f"{name} prediction", (model, construct), lambda: predict(construct, model))


def run_model(bank: Bank, construct: Construct) -> Prediction:
    verdict = st.empty()
    name = st.selectbox("Model", MODELS, key="model", persist_state="session", width=220)
    prediction = prediction_by(name, construct)
    verdict.info(prediction.verdict)
    return prediction
