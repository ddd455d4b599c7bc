"""The table of similar proteins."""

import streamlit as st

from spreccc_core.models import Prediction
from spreccc_core.report import Json
from spreccc_core.spreadsheets import csv_bytes
from spreccc_ui.records import RECORD_COLUMNS, record_row
from spreccc_ui.session import remembered


def show_neighbours(prediction: Prediction) -> None:
    if not len(prediction.neighbours):
        return
    st.header("Similar proteins", anchor=False)
    rows = remembered("neighbour rows", prediction, lambda: _rows(prediction))
    scores = {
        "Mash similarity": st.column_config.NumberColumn(
            format="%.3f", help="1 minus the Mash distance, from shared 9-mers."
        ),
        "p-value": st.column_config.NumberColumn(format="%.0e"),
    }
    st.dataframe(rows, column_config=RECORD_COLUMNS | scores, placeholder="", height=_height(rows))
    st.download_button(
        "Download the table", lambda: csv_bytes(rows), "similar_proteins.csv", on_click="ignore"
    )


def _height(rows: list[Json]) -> int:
    return 35 * min(len(rows), 9) + 38


def _rows(prediction: Prediction) -> list[Json]:
    found = prediction.neighbours
    assert found.mash_similarity is not None and found.mash_p is not None
    return [
        record_row(record, {"Mash similarity": similarity, "p-value": p_value})
        for record, similarity, p_value in zip(
            prediction.bank.records(found.rows), found.mash_similarity, found.mash_p, strict=True
        )
    ]
