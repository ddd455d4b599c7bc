"""One precedent: its crystal, its drop, and its alignment to the query."""

import streamlit as st

from spreccc_core.arrays import Integers
from spreccc_core.chemistry import describe
from spreccc_core.models import Prediction
from spreccc_core.models.precedents import Match, matches
from spreccc_ui.text import literal

_LINE = 100


def show_precedent(prediction: Prediction, places: Integers) -> None:
    """`places` are the neighbours that share the recipe; the visitor picks one."""
    bank, rows = prediction.bank, prediction.neighbours.rows[places]
    number = 0
    if len(rows) > 1:
        number = st.selectbox(
            "Entry", range(len(rows)), format_func=lambda n: bank.ids[rows[n]], width=220
        )
    (record,) = bank.records(rows[[number]])
    others = [component for component in record.components if component.role != "reservoir"]
    facts = {
        "Entry": f"{record.id} (the lab's own)" if record.own else record.id,
        "Title": record.title,
        "Organism": record.organism,
        "Resolution": record.resolution and f"{record.resolution:g} Å",
        "Space group": record.space_group,
        "Drop": ", ".join(filter(None, [record.drop_type, record.drop])),
        "Sample type": record.sample,
        "Complex": len(record.chains) > 1 and f"{len(record.chains)} different chains",
        "Outside the reservoir": describe(others),
        "Not understood": ", ".join(record.unrecognised),
    }
    st.markdown(" · ".join(f"**{name}:** {literal(fact)}" for name, fact in facts.items() if fact))
    st.text(record.text)
    st.code(alignment_text(matches(prediction, places[[number]])[0]), language=None)


def alignment_text(match: Match) -> str:
    """In blocks, numbered as the query was pasted."""
    ours, marks, theirs = match.alignment.rows(match.query.sequence, match.target)
    blocks, residue = [], match.alignment.query_start
    for start in range(0, len(ours), _LINE):
        part = slice(start, start + _LINE)
        number = match.query.places[residue] + 1
        blocks.append(
            f"yours {number:>5} {ours[part]}\n{'':12}{marks[part]}\n{'theirs':12}{theirs[part]}"
        )
        residue += len(ours[part].replace("-", ""))
    return "\n\n".join(blocks)
