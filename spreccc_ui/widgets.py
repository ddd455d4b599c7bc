"""Controls that several pages share."""

import streamlit as st


def level_slider() -> float:
    """The interval level, which follows the visitor from page to page."""
    percent = st.slider(
        "Interval level", 10, 95, 75, 5, "%d%%", key="level", persist_state="session", width=420
    )
    return percent / 100
