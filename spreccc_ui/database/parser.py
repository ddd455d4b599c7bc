"""A box that parses a typed recipe."""

import streamlit as st

from spreccc_core.chemistry import parse_recipe
from spreccc_ui.text import literal


def show_parser() -> None:
    text = st.text_area("Recipe", placeholder="20% PEG 3350, 0.2 M Li2SO4, 0.1 M Bis-Tris pH 6.5")
    if not text.strip():
        return
    recipe = parse_recipe(text)
    if recipe.components:
        st.dataframe([component.to_json() for component in recipe.components], placeholder="")
    facts = {
        "pH": recipe.ph and f"{recipe.ph:g}",
        "Temperature": recipe.temperature_c is not None and f"{recipe.temperature_c:.0f} °C",
        "Drop": recipe.drop.describe(),
        "Not understood": ", ".join(recipe.unrecognised),
        "Set aside as implausible": ", ".join(recipe.implausible),
    }
    st.markdown("  \n".join(f"**{name}:** {literal(fact)}" for name, fact in facts.items() if fact))
    if not recipe.complete:
        st.warning("Incomplete: the reservoir has no precipitant.")
    if recipe.roles_inferred:
        st.caption("The text marks no roles, so these were inferred by rule.")
