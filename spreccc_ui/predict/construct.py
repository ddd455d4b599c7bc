"""What was read."""

import streamlit as st

from spreccc_core.models import CalibratedModel
from spreccc_core.models.site_hints import sites_of
from spreccc_core.search import describe_set_aside
from spreccc_core.sequence import Construct
from spreccc_ui.page import shared_model
from spreccc_ui.text import literal


def show_construct(construct: Construct) -> None:
    st.header(literal(construct.name), anchor=False)
    masked = "; ".join(describe_set_aside(construct)) or "nothing"
    st.markdown(f"**{construct.describe()}.** Masked for the search: {masked}.")
    for note in construct.notes:
        st.caption(literal(note))
    _show_metal_hints(construct)


def _show_metal_hints(construct: Construct) -> None:
    sites = [site for _, site in sites_of(construct)]
    model = shared_model("calibrated")
    assert isinstance(model, CalibratedModel)
    for motif, site in {site.motif: site for site in reversed(sites)}.items():
        measured = model.calibration.site_figures.get(motif)
        st.caption(
            f"A possible {site.metal} site: {motif} at {site.start + 1}-{site.end}. Only "
            "a hint, but chelators such as EDTA and citrate could strip it"
            + (f". As for recipes: {measured}." if measured else ".")
        )
