"""The buttons that change the bank, and their progress."""

import math
from functools import partial

import streamlit as st

from spreccc_core.api import Workspace
from spreccc_ui.jobs import Jobs, jobs
from spreccc_ui.launcher import serves_network
from spreccc_ui.text import literal


def show_download() -> None:
    if serves_network():
        st.caption("This app serves a network, so the bank can be changed only on its server.")
        return
    running = jobs(Workspace().folder)
    with st.container(horizontal=True, vertical_alignment="center"):
        start = partial(st.button, on_click=running.start, disabled=running.busy)
        start("Download or update the PDB", args=["fetch"], type="primary")
        start("Rebuild", args=["rebuild"])
        st.caption(
            "The download asks RCSB for about 206,000 entries and takes some 20 minutes. It goes "
            "on if you close this tab, and resumes if it was stopped. Rebuild needs no network."
        )
    if running.busy:
        _show_progress(running)
    elif running.status.error:
        st.error(literal(running.status.error))
    elif running.status.result:
        st.success(literal(running.status.result))


@st.fragment(run_every=1)
def _show_progress(running: Jobs) -> None:
    if not running.busy:
        st.rerun()
    status = running.status
    text = f"{status.stage}: {status.done:,} of {status.total:,}"
    if left := status.seconds_left:
        text += f", about {math.ceil(left / 60)} min left" if left > 60 else f", {left:.0f} s left"
    st.progress(status.done / max(status.total, 1), text)
