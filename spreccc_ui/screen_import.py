"""Importing, listing and removing the lab's own screens."""

from dataclasses import replace

import streamlit as st

from spreccc_core.api import Workspace
from spreccc_core.plates.exports.facts import recipe
from spreccc_core.plates.screens import (
    MAX_SCREEN_BYTES,
    MAX_SCREEN_WELLS,
    SCREEN_ENDINGS,
    Screen,
    read_screen,
    shipped_screens,
)
from spreccc_core.workspace.screens import SavedScreens, with_screen
from spreccc_ui.launcher import serves_network
from spreccc_ui.page import refusals
from spreccc_ui.text import literal
from spreccc_ui.uploads import on_disk

_TEMPLATE = (
    "Well,Salt,Buffer,Precipitant\n"
    "A1,0.2 M ammonium sulfate,0.1 M Bis-Tris pH 6.5,25% w/v PEG 3350\n"
    "A2,,0.1 M HEPES pH 7.5,1.4 M sodium citrate\n"
)


class _SessionScreens:
    """A visitor's screens, where nothing may be saved on the server."""

    def imported(self) -> list[Screen]:
        return st.session_state.get("visitor's screens", [])

    def add(self, screen: Screen) -> None:
        st.session_state["visitor's screens"] = with_screen(self.imported(), screen)

    def remove(self, name: str) -> None:
        st.session_state["visitor's screens"] = [s for s in self.imported() if s.name != name]


def _store() -> SavedScreens | _SessionScreens:
    if serves_network():
        return _SessionScreens()
    return Workspace().screens


def available_screens() -> list[Screen]:
    """The shipped screens, then those that this visitor may use."""
    return [*shipped_screens(), *_store().imported()]


def show_screen_import() -> None:
    store = _store()
    lasts = "lasts until you close this tab" if serves_network() else "stays on this machine"
    st.markdown(
        f"An imported screen is ranked with the shipped ones, and {lasts}. A table can have one "
        "condition column, columns for salt, buffer and precipitant, or a row an ingredient."
    )
    st.download_button("Download a template", _TEMPLATE, "screen.csv", on_click="ignore")
    with st.form("import a screen", border=False):
        upload = st.file_uploader(
            f"Rock Maker XML, CSV or Excel, of up to {MAX_SCREEN_WELLS:,} wells",
            SCREEN_ENDINGS,
            max_upload_size=MAX_SCREEN_BYTES // 10**6,
        )
        name = st.text_input("Screen name", placeholder="The file's name", width=420)
        submitted = st.form_submit_button("Import screen")
    with refusals():
        if submitted and upload is None:
            st.warning("Choose a file first.")
        elif submitted and upload:
            with on_disk(upload) as path:
                screen = read_screen(path)
            store.add(replace(screen, name=name.strip() or screen.name))
            st.session_state["imported screen"] = store.imported()[-1].name
            st.rerun()  # the ranking may have been drawn already
    with refusals():
        _show_imported(store)


def _show_imported(store: SavedScreens | _SessionScreens) -> None:
    screens = {screen.name: screen for screen in store.imported()}
    if not screens:
        return
    screen = screens[st.selectbox("Imported screens", screens, key="imported screen", width=420)]
    st.caption(literal(f"{len(screen.wells):,} wells. {screen.credit}"))
    if screen.left_out:
        st.warning("Part of the file was left out. To correct it, remove it and import it again.")
        st.dataframe([{"Left out": fault} for fault in screen.left_out])
    wells = [{"Well": well.name, "Condition": recipe(*well.components)} for well in screen.wells]
    st.dataframe(wells, height=min(280, 38 + 35 * len(wells)))
    if st.button("Remove this screen"):
        store.remove(screen.name)
        st.rerun()
