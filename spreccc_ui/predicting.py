"""The visitor's construct and predictions, which several pages use."""

from dataclasses import dataclass, field

import streamlit as st

from spreccc_core.models import Neighbours, Prediction
from spreccc_core.sequence import Construct
from spreccc_ui.page import shared_model
from spreccc_ui.session import remembered


@dataclass
class Choices:
    """What the visitor has overruled for one construct. Ids, unlike rows, outlive a rebuild."""

    sample: str | None = None
    level: float = 0.75
    excluded: set[str] = field(default_factory=set)


def choices(construct: Construct) -> Choices:
    return st.session_state.setdefault("choices", {}).setdefault(construct, Choices())


def current_construct() -> Construct | None:
    """The construct that the Predict page last showed."""
    return st.session_state.get("construct")


def neighbours_by(name: str, construct: Construct) -> Neighbours:
    model = shared_model(name)
    return remembered(f"{name} search", (model, construct), lambda: model.find(construct))


def prediction_by(name: str, construct: Construct) -> Prediction:
    """With the visitor's choices. A change of those needs no new search."""
    model, chosen = shared_model(name), choices(construct)

    def predict() -> Prediction:
        found = neighbours_by(name, construct)
        found = found.without(row for row in found.rows if model.bank.ids[row] in chosen.excluded)
        return model.predict(construct, found.with_sample(chosen.sample or found.sample))

    inputs = model, construct, chosen.sample, frozenset(chosen.excluded)
    return remembered(f"{name} prediction", inputs, predict)
