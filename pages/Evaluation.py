"""How far to trust each model."""

import streamlit as st

from spreccc_ui import evaluation
from spreccc_ui.page import frame, refusals

frame("Evaluation")
with refusals():
    tables = evaluation.choose_tables()
    sections = evaluation.sections_of(tables)
    tabs = st.tabs(list(sections), key="evaluation tab", on_change="rerun")
    for tab, show in zip(tabs, sections.values(), strict=True):
        if tab.open:
            with tab:
                show(tables)
