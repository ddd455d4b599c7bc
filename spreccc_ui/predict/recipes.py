"""Whole recipes, best first."""

import streamlit as st

from spreccc_core.chemistry import describe_with_ph
from spreccc_core.models import Prediction
from spreccc_core.spreadsheets import csv_bytes
from spreccc_core.storage import Json
from spreccc_ui.session import remembered


def show_recipes(prediction: Prediction) -> None:
    st.header("Recipes that were really mixed", anchor=False)
    rows = remembered("recipe rows", prediction, lambda: _rows(prediction))
    columns = {
        "Chance": st.column_config.NumberColumn(
            format="%.1f%%", help="That a deposited recipe for this protein has these chemicals."
        ),
        "Recipe": st.column_config.TextColumn(width=620),
    }
    st.dataframe(rows, column_config=columns, placeholder="")
    st.download_button(
        "Download the recipes", lambda: csv_bytes(rows), "recipes.csv", on_click="ignore"
    )


def _rows(prediction: Prediction) -> list[Json]:
    return [
        {
            "Chance": 100 * recipe.probability,
            "Recipe": describe_with_ph(recipe.components, recipe.ph),
            "Used for": "similar proteins" if len(recipe.rows) else "other proteins",
            "Supporting entries": " ".join(
                prediction.bank.labels(recipe.supporting(prediction.bank))
            ),
        }
        for recipe in prediction.recipes
    ]
