"""Opening a plate again, from those saved or from its file."""

import streamlit as st

from spreccc_core.plates.exports import read_plate
from spreccc_core.plates.exports.plate_file import MAX_PLATE_BYTES
from spreccc_core.plates.plate import Plate
from spreccc_ui.launcher import serves_network
from spreccc_ui.page import refusals
from spreccc_ui.plate_view.files import saved_plates
from spreccc_ui.plate_view.view import show_plate
from spreccc_ui.session import remembered
from spreccc_ui.text import literal


def show_saved_plates() -> None:
    with refusals():
        plate = None if serves_network() else _choose_saved()
        upload = st.file_uploader(
            "Open a plate file", "plate", max_upload_size=MAX_PLATE_BYTES // 10**6
        )
        if upload and plate:
            st.caption("Showing the saved plate. Clear that choice to see the file's.")
        elif upload:
            plate = remembered(
                "plate file", upload.file_id, lambda: read_plate(upload.getvalue(), upload.name)
            )
        if plate:
            # A key of its own, so that it never takes the settings of the plate opened before it.
            show_plate(plate, f"opened {hash(plate)}")


def _choose_saved() -> Plate | None:
    store = saved_plates()
    names, faults = store.listing()
    for fault in faults:
        st.warning(literal(fault))
    if not names:
        st.caption("No plate has been saved yet.")
        return None
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox("Saved plate", names, None, key="saved plate", width=420)
        if name is None:
            return None
        with st.popover("Delete"):
            if st.button("Delete this plate for good"):
                store.remove(name)
                st.rerun()
    return store.open(name)
