"""Taking the prediction away, or on to a plate."""

import streamlit as st

from spreccc_core.models import Prediction
from spreccc_ui.html_report import html_report
from spreccc_ui.predicting import choices, prediction_by


def show_next_steps(prediction: Prediction) -> None:
    baseline = prediction_by("baseline", prediction.construct)
    chosen = choices(prediction.construct)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.download_button(
            "Download a report",
            # Runs at the click, and so sees the slider's level as it is then.
            lambda: html_report(prediction, baseline, chosen.level, chosen.excluded),
            "prediction.html",
            "text/html",
            on_click="ignore",
        )
        st.page_link(
            "pages/Plate.py", label="Design a plate for it", icon=":material/arrow_forward:"
        )
