"""Pasting, uploading or picking the sequence."""

import streamlit as st

from spreccc_core.api import read_queries
from spreccc_core.bank import Bank
from spreccc_core.errors import InputError
from spreccc_core.queries import NOT_FETCHED, Query
from spreccc_core.sequence import Construct, Refusal, examples
from spreccc_core.sequence.decoding import decode
from spreccc_core.sources import fetch_uniprot
from spreccc_ui.predict.batch import choose_from_batch
from spreccc_ui.session import remembered

_STATE = st.session_state


def choose_construct(bank: Bank) -> Construct | None:
    one_complex, cleave = _draw_inputs()
    _STATE["construct"] = None
    if "submitted" not in _STATE:
        st.info(
            "Paste the construct as you express it, tags included. You get the most similar "
            "crystallized proteins and the conditions that they suggest. Your sequence goes "
            "nowhere but to the machine that runs this app."
        )
        return None
    submitted = _STATE["submitted"]
    may_fetch = _STATE.get("may fetch") == submitted

    def read() -> list[Query]:
        text = decode(submitted, "The file") if isinstance(submitted, bytes) else submitted
        uniprot = _fetch_once if may_fetch else None
        return read_queries(text, bank, one_complex=one_complex, cleave=cleave, uniprot=uniprot)

    queries = remembered("queries", (submitted, bank, one_complex, cleave, may_fetch), read)
    if any(isinstance(query, Refusal) and NOT_FETCHED in query.error for query in queries):
        st.info(
            "That is a UniProt accession. Fetching sends UniProt the accession and nothing else."
        )
        st.button("Fetch from UniProt", on_click=_STATE.update, args=[{"may fetch": submitted}])
        if len(queries) == 1:
            return None
    query = queries[0] if len(queries) == 1 else choose_from_batch(bank, queries)
    if isinstance(query, Refusal):
        raise InputError(query.error)
    _STATE["construct"] = query
    return query


def _fetch_once(accession: str) -> str:
    fetched = _STATE.setdefault("from UniProt", {})
    if accession not in fetched:
        # If this fails, the next redraw must not ask again by itself.
        consent = _STATE.pop("may fetch")
        with st.spinner(f"Fetching {accession}"):
            try:
                fetched[accession] = fetch_uniprot(accession)
            except InputError as error:
                fetched[accession] = error
        _STATE["may fetch"] = consent
    if isinstance(fetched[accession], InputError):
        raise fetched[accession]
    return fetched[accession]


def _draw_inputs() -> tuple[bool, bool]:
    left, right = st.columns([3, 2])
    with left, st.form("paste", border=False):
        st.text_area(
            "Sequence, FASTA or PDB id",
            key="pasted",
            height=150,
            placeholder="Also a UniProt accession, a GenBank record or coding DNA. "
            "Separate the chains of a complex with a colon.",
            persist_state="session",
        )
        st.form_submit_button("Predict", type="primary", on_click=_submit_pasted)
    right.file_uploader("Or upload a file", key="uploaded", on_change=_submit_uploaded)
    right.selectbox(
        "Or pick an example", examples(), index=None, key="example", on_change=_submit_example
    )
    with right.container(horizontal=True):
        return (
            st.checkbox("The records are one complex", key="one complex", persist_state="session"),
            st.checkbox("The tag will be cleaved", key="cleave", persist_state="session"),
        )


def _submit_pasted() -> None:
    _STATE["submitted"], _STATE["example"] = _STATE["pasted"], None


def _submit_uploaded() -> None:
    if _STATE["uploaded"] is not None:
        _STATE["submitted"], _STATE["example"] = _STATE["uploaded"].getvalue(), None


def _submit_example() -> None:
    if name := _STATE["example"]:
        _STATE["submitted"] = _STATE["pasted"] = f">{name}\n{examples()[name]}"
