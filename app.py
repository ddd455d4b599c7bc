"""Streamlit's entry. Each page sets itself up, because a visitor can open any of them first."""

import streamlit as st

st.switch_page("pages/Predict.py")
