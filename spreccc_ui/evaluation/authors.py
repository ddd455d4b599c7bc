"""The write-up's headline figures, beside the same ones measured here."""

import streamlit as st

from spreccc_core.bank import PH, any_size, unit_of
from spreccc_core.evaluation import Evaluation
from spreccc_core.evaluation.write_up import VALIDATION
from spreccc_core.models.published import VARIANTS
from spreccc_ui.evaluation.charts import known, written
from spreccc_ui.evaluation.variants import chemicals_of, mean_of, merged_rows, weighted_by_use

AUTHORS = "Nickols, Tang, Guerra, Ganesh and Lu (2022)"
_SALT = "sodium chloride"


def show_authors(evaluation: Evaluation) -> None:
    st.markdown(
        f"What {AUTHORS} reported on their validation set, beside the same method "
        f"({VARIANTS[0]}, all queries) on the queries of {evaluation.about['periods'][VALIDATION]}."
    )
    table = [
        {"Figure": label, "Authors": theirs, "Here": written(ours, style)}
        for label, theirs, ours, style in _headlines(evaluation)
    ]
    st.dataframe(table, height="content", width=820)
    st.caption(
        "The entries, the parser and the list of chemicals all differ from theirs, so expect the "
        "figures to differ too. As in the write-up, PEG of any size is one chemical here, and so "
        "is PEG MME. That is why this macro AUC is not the one on the first tab. Their weighted "
        "F1 is read from their Figure 4."
    )


def _headlines(evaluation: Evaluation) -> list[tuple[str, str, float | None, str]]:
    labels = {"variant": VARIANTS[0], "set": VALIDATION, "with_neighbours": False}
    rows = merged_rows(evaluation, "variants", **labels)
    by_name = {row["variable"]: row for row in rows}

    def captured(variable: str) -> float | None:
        return by_name.get(variable, {}).get("capture_75")

    def in_units(variable: str, column: str) -> float | None:
        found = known([by_name.get(variable, {})], column, "sd")
        return found[0][column] * found[0]["sd"] if found else None

    alone = mean_of(evaluation.select("neighbours", set=VALIDATION, least=0), "share")
    median = mean_of(evaluation.select("intervals", model="published", variable=PH), "error")
    narrow = [{"narrow": row["width_75"] < 2} for row in known(rows, "width_75")]
    used, salt, molar = chemicals_of(rows), _SALT.capitalize(), unit_of(_SALT)
    return [
        ("Queries with a neighbour", "77%", None if alone is None else 1 - alone, ".0%"),
        ("Chemicals: macro AUC", "0.669", mean_of(used, "auc"), ".3f"),
        ("Chemicals: F1 weighted by use", "about 0.34", weighted_by_use(used, "f1"), ".2f"),
        ("pH: error of the median (pH units)", "0.949", median, ".3f"),
        ("pH: error of the mode (pH units)", "0.995", in_units(PH, "error"), ".3f"),
        ("pH: captured by the 75% interval", "72.4%", captured(PH), ".1%"),
        ("pH: width of the 75% interval (pH units)", "2.57", in_units(PH, "width_75"), ".2f"),
        (f"{salt}: error of the mode ({molar})", "0.45", in_units(_SALT, "error"), ".2f"),
        (f"{salt}: captured by the 75% interval", "90.0%", captured(_SALT), ".1%"),
        (
            f"{salt}: width of the 75% interval ({molar})",
            "1.41",
            in_units(_SALT, "width_75"),
            ".2f",
        ),
        ("PEG: amount and length both captured at 75%", "83.6%", captured(any_size("PEG")), ".1%"),
        (
            "PEG MME: amount and length both captured at 75%",
            "26.4%",
            captured(any_size("PEG MME")),
            ".1%",
        ),
        (
            "Variables whose 75% interval is under 2 standard deviations wide",
            "77%",
            mean_of(narrow, "narrow"),
            ".0%",
        ),
    ]
