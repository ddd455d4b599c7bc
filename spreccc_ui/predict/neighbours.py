"""Similar proteins: where they align, their recipes, and a closer look at one."""

from dataclasses import dataclass

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from spreccc_core.arrays import Integers
from spreccc_core.models import CalibratedPrediction, Prediction
from spreccc_core.models.precedents import fully_scored, identical_recipes, matches
from spreccc_core.spreadsheets import csv_bytes
from spreccc_core.storage import Json
from spreccc_ui.construct_figure import construct_figure
from spreccc_ui.predict.precedent import show_precedent
from spreccc_ui.predicting import choices
from spreccc_ui.records import RECORD_COLUMNS, record_row
from spreccc_ui.session import remembered
from spreccc_ui.text import literal
from spreccc_ui.theme import draw

_DRAWN = 8
_SCORE_COLUMNS = {
    "Entries": st.column_config.NumberColumn(help="Entries with this very recipe."),
    "Identity": st.column_config.NumberColumn(format="%.0f%%"),
    "Coverage": st.column_config.NumberColumn(format="%.0f%%", help="Of your protein, less tags."),
    "Weight": st.column_config.NumberColumn(format="%.1f%%", help="Their say on the chemicals."),
    "Mash similarity": st.column_config.NumberColumn(
        format="%.3f", help="1 minus the Mash distance, from shared 9-mers."
    ),
    "p-value": st.column_config.NumberColumn(format="%.2g"),
}


@dataclass(frozen=True)
class _Table:
    """A row for each group of places among the neighbours."""

    groups: list[Integers]
    rows: list[Json]


def show_neighbours(prediction: Prediction) -> None:
    excluded = choices(prediction.construct).excluded
    if not len(prediction.neighbours):
        if prediction.model_name != "baseline":
            _show_excluded(excluded)
        draw(construct_figure(prediction.construct, []), "construct")
        return
    st.header("Similar proteins", anchor=False)
    table = remembered("neighbour table", prediction, lambda: _table(prediction))
    figure = remembered("construct figure", prediction, lambda: _figure(prediction))
    draw(figure, "construct")

    st.caption(
        "Identical recipes are one row, shown by the closest entry. Tick rows to see an "
        "alignment, or to exclude them."
    )
    picked = st.dataframe(
        table.rows,
        column_config=RECORD_COLUMNS | _SCORE_COLUMNS,
        placeholder="",
        height=35 * min(len(table.rows), 9) + 38,
        on_select="rerun",
        # Ticks are row numbers, so they must not outlive the rows.
        key=f"neighbours {hash((prediction.construct, prediction.neighbours.rows.tobytes()))}",
    )["selection"]["rows"]
    places = [place for row in picked for place in table.groups[row]]
    ids = prediction.bank.ids[prediction.neighbours.rows[places]].tolist()
    with st.container(horizontal=True):
        st.button("Exclude the ticked rows", disabled=not ids, on_click=excluded.update, args=[ids])
        st.download_button(
            "Download the table",
            lambda: csv_bytes(table.rows),
            "similar_proteins.csv",
            on_click="ignore",
        )
    _show_excluded(excluded)
    with st.expander("Alignment and details of the ticked row, or else the first", bool(picked)):
        show_precedent(prediction, table.groups[picked[-1] if picked else 0])


def _show_excluded(excluded: set[str]) -> None:
    if excluded:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button("Bring them back", on_click=excluded.clear)
            st.caption(f"Excluded: {literal(', '.join(sorted(excluded)))}")


def _table(prediction: Prediction) -> _Table:
    groups, found, bank = identical_recipes(prediction), prediction.neighbours, prediction.bank
    ids = bank.column("ids", found.rows)
    records = bank.records(found.rows[[group[0] for group in groups]])
    scored = fully_scored(prediction) if found.identity is not None else found
    mash = {"Mash similarity": scored.mash_similarity, "p-value": scored.mash_p}
    aligned = {"Identity": scored.identity, "Coverage": scored.coverage}
    rows = []
    for group, record in zip(groups, records, strict=True):
        members = [name for place in group for name in ids[place]]
        first = {name: float(v[group[0]]) for name, v in mash.items() if v is not None}
        scores = {name: 100 * float(v[group[0]]) for name, v in aligned.items() if v is not None}
        if isinstance(prediction, CalibratedPrediction):
            scores["Weight"] = 100 * float(prediction.votes[group].sum())
        row = record_row(record, {"Entries": len(members)} | (scores or first))
        rows.append(row | first | {"All ids": " ".join(members)})
    return _Table(groups, rows)


def _figure(prediction: Prediction) -> go.Figure:
    """Draw a spread of distinct sequences, from the closest to the furthest."""
    rows = prediction.neighbours.rows
    firsts = np.sort(np.unique(prediction.bank.passengers.longest[rows], return_index=True)[1])
    places = firsts[np.linspace(0, len(firsts) - 1, min(_DRAWN, len(firsts))).astype(int)]
    ids = prediction.bank.labels(rows[places])
    return construct_figure(
        prediction.construct, list(zip(ids, matches(prediction, places), strict=True))
    )
