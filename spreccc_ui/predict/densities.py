"""pH, temperature and concentrations, with the slider that sets their intervals."""

import streamlit as st

from spreccc_core.bank import PH, POLYMERS, TEMPERATURE, any_size, length_of, unit_of
from spreccc_core.models import Prediction
from spreccc_ui.density_figures import density_figure, key_html, polymer_figure
from spreccc_ui.predicting import choices, prediction_by
from spreccc_ui.theme import draw
from spreccc_ui.widgets import level_slider


@st.fragment
def show_densities(prediction: Prediction, *others: Prediction) -> None:
    st.header("pH, temperature and concentrations", anchor=False)
    level = choices(prediction.construct).level = level_slider()
    baseline = prediction_by("baseline", prediction.construct)
    models = {each.model_name: each for each in (prediction, *others, baseline)}
    st.html(key_html(models, level))

    def show(variable: str, key: str) -> None:
        st.markdown(_summary(prediction, variable, level))
        if prediction.density(variable):
            draw(density_figure(variable, models, level), key)

    for column, variable in zip(st.columns(2), (PH, TEMPERATURE), strict=True):
        with column:
            show(variable, f"density of {variable}")

    left, right = st.columns(2)
    with left:
        chemicals = sorted(prediction.variables.chemicals, key=prediction.probability, reverse=True)
        key = f"chemical for {hash(prediction.construct)}"
        chemical = st.selectbox(
            "Concentration, if used, of", chemicals, key=key, persist_state="session"
        )
        if chemical:
            show(chemical, "density of concentration")
    with right:
        polymer = st.selectbox(
            "Concentration and length, if used, of",
            POLYMERS,
            format_func=lambda name: (
                f"{name} ({prediction.probability(any_size(name)):.0%} likely)"
            ),
            key="polymer",
            persist_state="session",
        )
        variables = any_size(polymer), length_of(polymer)
        st.markdown("  \n".join(_summary(prediction, variable, level) for variable in variables))
        if all(map(prediction.density, variables)):
            draw(polymer_figure(polymer, models, level), "density of polymer")


def _summary(prediction: Prediction, variable: str, level: float) -> str:
    title = f"**{'Temperature' if variable == TEMPERATURE else variable}**"
    density = prediction.density(variable)
    if density is None:
        return f"{title}: the bank has no value."
    estimate, unit = density.estimate(level), unit_of(variable)
    mode, median, low, high = (
        f"{value:.0f}" if value >= 100 else f"{value:.3g}"
        for value in (estimate.mode, estimate.median, estimate.low, estimate.high)
    )
    return f"{title}: mode {mode}, median {median}, {level:.0%} interval {low} to {high} {unit}"
