"""From a prediction to a plate, or to a screen off the shelf."""

import streamlit as st

from spreccc_ui import plate
from spreccc_ui.page import page, refusals
from spreccc_ui.plate_view import show_saved_plates
from spreccc_ui.screen_import import show_screen_import

with page("Plate") as bank:
    prediction = plate.choose_subject(bank)
    designed, screens, saved = st.tabs(["Designed plate", "Which screen", "Saved plates"])
    with designed, refusals():
        if prediction:
            plate.show_designed(prediction)
        else:
            st.caption("A plate of 24 or 96 wells appears here, with the volumes to pipette.")
    with screens:
        with refusals():
            if prediction:
                plate.show_screens(prediction)
        with st.expander("Your own screens", expanded=not prediction), refusals():
            show_screen_import()
    with saved, refusals():
        show_saved_plates()
