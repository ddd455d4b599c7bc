"""The frame around every page: navigation, the shared bank, and refusals as messages."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import streamlit as st

from spreccc_core.api import Workspace, load_model
from spreccc_core.bank import STARTER, Bank
from spreccc_core.errors import SpreccError
from spreccc_core.models import Model
from spreccc_ui.text import literal

PAGES = {
    "Predict": ":material/science:",
    "Plate": ":material/grid_on:",
    "Optimise": ":material/tune:",
    "Evaluation": ":material/monitoring:",
    "Database": ":material/database:",
}


@st.cache_resource(max_entries=1, show_spinner="Opening the bank")
def _shared(folder: Path, version: object) -> tuple[Bank, dict[str, Model]]:
    return Workspace(folder).bank(), {}


def current_bank() -> Bank:
    """One bank for all visitors, opened again after a rebuild or a training."""
    workspace = Workspace()
    return _shared(workspace.folder, workspace.version())[0]


def shared_model(name: str) -> Model:
    workspace = Workspace()
    bank, models = _shared(workspace.folder, workspace.version())
    if name not in models:
        models[name] = load_model(bank, name)
    return models[name]


def frame(title: str) -> None:
    st.set_page_config(f"{title} · SPreCC", layout="wide")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("**SPreCC**", width="content")
        for name, icon in PAGES.items():
            st.page_link(f"pages/{name}.py", label=name, icon=icon)
    st.title(title, anchor=False)


@contextmanager
def refusals() -> Iterator[None]:
    try:
        yield
    except SpreccError as error:
        st.error(literal(str(error)))


@contextmanager
def page(title: str) -> Iterator[Bank]:
    """Draw the frame and yield the bank."""
    frame(title)
    try:
        bank = current_bank()
    except SpreccError as error:
        st.error(literal(str(error)))
        st.stop()
    if bank.provenance.source == STARTER:
        st.warning(
            "Of the PDB, this bank holds only a few starter entries, so most proteins will find "
            "no relative. Fill it with the whole PDB on the Database page."
        )
    with refusals():
        yield bank
