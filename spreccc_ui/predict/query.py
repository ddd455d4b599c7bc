"""Pasting, uploading or picking the sequence."""

import streamlit as st

from spreccc_core.api import read_queries
from spreccc_core.bank import Bank
from spreccc_core.errors import InputError
from spreccc_core.sequence import Construct, Refusal, examples
from spreccc_core.sequence.decoding import decode
from spreccc_ui.predict.batch import choose_from_batch
from spreccc_ui.session import remembered

_STATE = st.session_state


def choose_construct(bank: Bank) -> Construct | None:
    _draw_inputs()
    _STATE["construct"] = None
    if "submitted" not in _STATE:
        st.info(
            "Paste the construct as you express it, tags included. You get the most similar "
            "crystallized proteins and the conditions that they suggest. Your sequence stays on "
            "this machine."
        )
        return None
    submitted = _STATE["submitted"]

    def read() -> list[Construct | Refusal]:
        text = decode(submitted, "The file") if isinstance(submitted, bytes) else submitted
        return read_queries(text, bank)

    queries = remembered("queries", (submitted, bank), read)
    query = queries[0] if len(queries) == 1 else choose_from_batch(bank, queries)
    if isinstance(query, Refusal):
        raise InputError(query.error)
    _STATE["construct"] = query
    return query


def _draw_inputs() -> None:
    left, right = st.columns([3, 2])
    with left, st.form("paste", border=False):
        st.text_area(
            "Sequence, FASTA or PDB id",
            key="pasted",
            height=130,
            placeholder="Separate the chains of a complex with a colon.",
            persist_state="session",
        )
        st.form_submit_button("Predict", type="primary", on_click=_submit_pasted)
    right.file_uploader("Or upload a file", key="uploaded", on_change=_submit_uploaded)
    right.selectbox(
        "Or pick an example", examples(), index=None, key="example", on_change=_submit_example
    )


def _submit_pasted() -> None:
    _STATE["submitted"], _STATE["example"] = _STATE["pasted"], None


def _submit_uploaded() -> None:
    if _STATE["uploaded"] is not None:
        _STATE["submitted"], _STATE["example"] = _STATE["uploaded"].getvalue(), None


def _submit_example() -> None:
    if name := _STATE["example"]:
        _STATE["submitted"] = _STATE["pasted"] = f">{name}\n{examples()[name]}"
