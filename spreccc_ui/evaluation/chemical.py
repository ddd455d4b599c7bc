"""All that was measured for one chemical."""

import streamlit as st

from spreccc_core.bank import POLYMERS, any_size
from spreccc_core.evaluation import Evaluation
from spreccc_core.evaluation.run import VALIDATION
from spreccc_core.models.published import VARIANTS
from spreccc_ui.evaluation.charts import show, written
from spreccc_ui.evaluation.curves import BANDWIDTH, WEIGHT, variant_curves
from spreccc_ui.evaluation.intervals import chosen_level, show_variable
from spreccc_ui.evaluation.reliability import READING, reliability_figure
from spreccc_ui.text import literal


@st.fragment
def show_chemical(evaluation: Evaluation) -> None:
    names = [*evaluation.about["chemicals"], *map(any_size, POLYMERS)]
    name = st.selectbox("Chemical", names, key="evaluated chemical", width=420)

    st.subheader("Is it there?", anchor=False)
    rows = evaluation.select("chemicals", chemical=name)
    left, right = st.columns(2)
    with left:
        show("Reliability", reliability_figure(rows), READING)
    with right:
        uses, years = rows[0]["uses"] if rows else 0, evaluation.about["periods"][VALIDATION]
        st.markdown(f"**{uses:,} queries** of {years} used {literal(name)}.")
        table = [
            {
                "Model": row["model"],
                "Skill": written(row["skill"] if uses else None, "+z.1%"),
                "AUC": written(row["auc"], ".3f"),
            }
            for row in rows
        ]
        st.dataframe(table)
        st.caption(
            "Skill is the share of the baseline's log loss that is removed. AUC is the chance that "
            "an entry with the chemical is ranked above one without; guessing gives 0.5. With "
            "only a few dozen uses, both are rough."
        )

    st.subheader("How much of it?", anchor=False)
    show_variable(evaluation, name, chosen_level(evaluation))

    st.subheader("What the published method learned", anchor=False)
    fitted = evaluation.select("parameters", variable=name)
    readings = {
        WEIGHT: "The steeper the curve, the more a close neighbour outvotes a distant one. The "
        f"three trained variants share one curve, so only {VARIANTS[0]} is drawn.",
        BANDWIDTH: "The lower the curve, the more closely a neighbour's concentration is followed.",
    }
    for place, (kind, reading) in zip(st.columns(2), readings.items(), strict=True):
        with place:
            show(f"A neighbour's {kind}", variant_curves(fitted, kind), reading)
