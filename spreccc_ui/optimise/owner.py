"""Whose hit it is. A hit's text outlives the construct, and must not pass to the next one."""

from dataclasses import dataclass

import streamlit as st

from spreccc_core.sequence import Construct
from spreccc_ui.predicting import current_construct
from spreccc_ui.text import literal


@dataclass
class _Claim:
    text: str = ""
    owner: Construct | None = None


def note_text(box: str, text: str) -> None:
    """A hit belongs to the protein that was current when its box was first filled."""
    claim = st.session_state.setdefault("hit claims", {}).setdefault(box, _Claim())
    construct = current_construct()
    if not claim.text:
        claim.owner = construct
    elif text != claim.text and claim.owner != construct:
        claim.owner = None  # it may be a correction, or another protein's hit
    claim.text = text
    st.session_state["hit claim"] = claim


def is_mine(construct: Construct) -> bool:
    """Show the switch that says so."""
    claim: _Claim = st.session_state["hit claim"]

    def switch() -> None:
        claim.owner = construct if st.session_state["own hit"] else None

    st.session_state["own hit"] = claim.owner == construct
    label = f"The hit is of my protein ({literal(construct.name)})"
    mine = st.toggle(label, key="own hit", on_change=switch)
    if claim.owner and not mine:
        st.caption(f"It was entered for an earlier sequence ({literal(claim.owner.name)}).")
    return mine
