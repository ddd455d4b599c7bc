"""What one visitor has worked out. It outlives reruns and changes of page, and is never shared."""

from collections.abc import Callable
from typing import TypeVar

import streamlit as st

T = TypeVar("T")


def remembered(slot: str, inputs: object, compute: Callable[[], T]) -> T:
    """The result of `compute`, which runs again only when `inputs` change."""
    held = st.session_state.get(f"remembered {slot}")
    if held is None or held[0] != inputs:
        held = st.session_state[f"remembered {slot}"] = (inputs, compute())
    return held[1]
