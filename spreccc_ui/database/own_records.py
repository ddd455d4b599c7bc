"""Importing, listing and removing the lab's own results."""

import streamlit as st

from spreccc_core.api import Workspace
from spreccc_core.sources import Reading, read_entries, template_csv
from spreccc_core.spreadsheets import csv_bytes
from spreccc_core.workspace.own_records import entry_row
from spreccc_ui.jobs import jobs
from spreccc_ui.launcher import serves_network
from spreccc_ui.text import literal
from spreccc_ui.uploads import on_disk


def show_own_records() -> None:
    if serves_network():
        st.caption("The lab's records can be listed and changed only on the server.")
        return
    workspace = Workspace()
    _show_import(workspace)
    entries = workspace.own_records.entries()
    if not entries:
        st.caption("The lab has no records yet.")
        return
    rows = [entry_row(entry) for entry in entries]
    st.dataframe(rows, placeholder="")
    st.download_button("Download them", lambda: csv_bytes(rows), "records.csv", on_click="ignore")
    ids = st.multiselect("Records to remove, by id", dict.fromkeys(entry.id for entry in entries))
    if st.button("Remove", disabled=not ids):
        workspace.own_records.remove(ids)
        _update_bank(workspace)
    if not jobs(workspace.folder).busy and workspace.lacks_own_records():
        st.warning("These records have changed since the bank was built. Press Rebuild.")


def _show_import(workspace: Workspace) -> None:
    st.markdown(
        "Your results join the PDB's as precedents, and stay on this machine. "
        "Each row needs an id, a sequence and some condition."
    )
    st.download_button("Download a template", template_csv(), "template.csv", on_click="ignore")
    with st.form("import", clear_on_submit=True, border=False):
        upload = st.file_uploader("CSV, TSV, Excel, Parquet or mmCIF")
        if st.form_submit_button("Import") and upload:
            st.session_state.pop("imported", None)
            with on_disk(upload) as path:
                reading = read_entries(path, own=True)
            addition = workspace.own_records.add(reading.entries)
            st.session_state["imported"] = (
                str(addition),
                Reading([], reading.rejected, reading.notes),
            )
            _update_bank(workspace)

    if "imported" in st.session_state:
        outcome, reading = st.session_state["imported"]
        st.info(literal(" ".join([outcome, *reading.notes])))
        if reading.rejected:
            st.warning(f"{len(reading.rejected):,} could not be read:")
            st.dataframe([{"Where": row.where, "Cause": row.cause} for row in reading.rejected])


def _update_bank(workspace: Workspace) -> None:
    jobs(workspace.folder).start("update")
    st.rerun()
