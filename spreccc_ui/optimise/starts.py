"""Where a hit's text can come from, besides the keyboard."""

import streamlit as st

from spreccc_core.plates.optimise import hit_text
from spreccc_ui.predicting import current_construct, prediction_by
from spreccc_ui.screen_import import available_screens
from spreccc_ui.text import literal

_MOST_NEIGHBOURS = 100


def screen_well() -> str | None:
    screens = {screen.name: screen for screen in available_screens()}
    left, right = st.columns([1, 3])
    name = left.selectbox("Screen", screens, key="hit screen", persist_state="session")
    texts = {well.name: hit_text(well.components) for well in screens[name].wells}
    well = right.selectbox(
        "Well",
        texts,
        format_func=lambda each: f"{each}: {texts[each]}",
        key=f"hit well {name}",
        persist_state="session",
    )
    return texts.get(well)


def neighbour() -> str | None:
    construct = current_construct()
    if construct is None:
        st.info("Paste a sequence on the Predict page, and its neighbours are listed here.")
        return None
    prediction = prediction_by("calibrated", construct)
    records = prediction.bank.records(prediction.neighbours.rows[:_MOST_NEIGHBOURS])
    offered = {
        f"{record.id}: {hit_text(record.components, record.ph)}": record
        for record in records
        if record.complete
    }
    if not offered:
        st.info(f"No neighbour of {literal(construct.name)} has a whole recipe.")
        return None
    label = f"Neighbour of {literal(construct.name)}, best first"
    key = f"hit neighbour {hash(construct)}"
    record = offered[st.selectbox(label, offered, key=key, persist_state="session")]
    st.caption(f"Source text: {literal(record.text[:2000])}")
    # What the parser could not read stays in the text, so that it is asked about.
    text = "; ".join([hit_text(record.components, record.ph), *record.unrecognised])
    return text if record.temperature_c is None else f"{text}; {record.temperature_c:g} °C"
