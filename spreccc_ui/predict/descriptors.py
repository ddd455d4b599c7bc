"""What the sequence itself contributed."""

import numpy as np
import streamlit as st

from spreccc_core.models import CalibratedPrediction, Prediction
from spreccc_core.sequence.descriptors import DESCRIPTORS

_SHOWN = 6


def show_descriptors(prediction: Prediction) -> None:
    if not isinstance(prediction, CalibratedPrediction):
        return
    say = 1 - prediction.votes.sum()
    title = f"What the sequence itself adds (the background has {say:.0%} of the say)"
    with st.expander(title, expanded=not len(prediction.neighbours)):
        st.caption(
            "Descriptors of the sequence shift the background, by little. These moved it most; "
            "the figures are percentage points of the final probability."
        )
        names = prediction.variables.chemicals
        prior = prediction.prior[: len(names)]
        points = 100 * say * prior * (1 - prior) * prediction.descriptor_effects[:, : len(names)]

        def effect(descriptor: int, column: int) -> str:
            return f"{names[column]} ({points[descriptor, column]:+.1f})"

        st.dataframe(
            [
                {
                    "Descriptor": DESCRIPTORS[number],
                    "Yours is": "above average"
                    if prediction.descriptors[number] > 0
                    else "below average",
                    "Favours most": effect(number, points[number].argmax()),
                    "Disfavours most": effect(number, points[number].argmin()),
                }
                for number in np.argsort(-np.abs(points).sum(axis=1))[:_SHOWN]
            ]
        )
