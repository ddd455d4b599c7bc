"""What was read."""

import streamlit as st

from spreccc_core.search import set_aside
from spreccc_core.sequence import Construct
from spreccc_ui.text import literal


def show_construct(construct: Construct) -> None:
    st.header(literal(construct.name), anchor=False)
    masked = [
        f"{span.name} ({f'chain {number}, ' if len(construct.chains) > 1 else ''}"
        f"{span.start + 1}–{span.end})"
        for number, chain in enumerate(construct.chains, 1)
        for span in set_aside(chain)
    ]
    facts = [
        f"**{construct.length:,}** residues",
        *([f"**{len(construct.chains)}** chains"] if len(construct.chains) > 1 else []),
        f"**{construct.mass_da / 1000:.1f}** kDa",
        f"pI **{construct.pi:.1f}**",
        f"set aside for the search: {', '.join(masked)}" if masked else "nothing masked",
    ]
    st.markdown(" · ".join(facts))
    for note in construct.notes:
        st.caption(literal(note))
