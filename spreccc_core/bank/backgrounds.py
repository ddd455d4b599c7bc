"""A bank's backgrounds: the plain one, and one of recent practice for each sample type."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa

from spreccc_core.arrays import Floats, Integers
from spreccc_core.bank.background import Background
from spreccc_core.bank.conditions import Conditions
from spreccc_core.bank.recipes import PopularRecipe
from spreccc_core.bank.records import records_of
from spreccc_core.bank.samples import SAMPLES
from spreccc_core.bank.variables import Variables
from spreccc_core.resources import shipped

PLAIN = "plain"
MODELLED_CHEMICALS = 100
_HALF_LIFE_YEARS = 3.0
_CHEMICALS_HALF_LIFE_YEARS = 1.5  # a frequency needs fewer records than a recipe or a tally does
_BORROWED_RECORDS = 10  # from the other sample types, so that nothing is impossible in a rare one
_POPULAR_RECIPES = 800
_LEAST_USES = 3

Backgrounds = dict[str, Background]


def make_backgrounds(
    table: pa.Table,
    conditions: Conditions,
    sequence: Integers,
    variables: Variables,
    before: int | None = None,
) -> Backgrounds:
    """With `before`, a day number, as they stood on that day.

    In those of recent practice, the records of one `sequence` count once between them.
    """
    outcomes = conditions.outcomes(variables)
    seen = np.ones(len(conditions)) if before is None else 1.0 * (conditions.day < before)
    once = seen / np.maximum(np.bincount(sequence, seen), 1)[sequence]

    def weighted(weights: Floats) -> Background:
        return Background.of(
            outcomes, variables, weights, popular_recipes(table, conditions, weights)
        )

    def recent(sample: int, half_life: float) -> Floats:
        weights = once * recency(conditions, before or conditions.newest_day, half_life)
        borrowed = min(1, _BORROWED_RECORDS / weights.sum())
        return weights * np.where(conditions.sample == sample, 1, borrowed)

    return {PLAIN: weighted(seen)} | {
        sample: replace(
            weighted(recent(number, _HALF_LIFE_YEARS)),
            presence=outcomes.frequencies(recent(number, _CHEMICALS_HALF_LIFE_YEARS)),
        )
        for number, sample in enumerate(SAMPLES)
    }


def recency(conditions: Conditions, today: int, half_life_years: float) -> Floats:
    return 0.5 ** (conditions.age_years(np.arange(len(conditions)), today) / half_life_years)


def popular_recipes(
    table: pa.Table, conditions: Conditions, weights: Floats
) -> list[PopularRecipe]:
    groups = conditions.recipe_groups(np.arange(len(conditions)), weights)
    _, uses = np.unique(conditions.recipe[conditions.complete & (weights > 0)], return_counts=True)
    best = np.argsort(-groups.weights, kind="stable")
    best = best[uses[best] >= _LEAST_USES][:_POPULAR_RECIPES]
    shares = groups.weights[best] / groups.weights.sum()
    return [
        PopularRecipe(record.reservoir, record.ph, float(f"{share:.5g}"))
        for record, share in zip(records_of(table, groups.typical[best]), shares, strict=True)
    ]


def save_backgrounds(backgrounds: Backgrounds, folder: Path) -> None:
    for name, background in backgrounds.items():
        background.save(_file(folder, name))


def load_backgrounds(folder: Path) -> Backgrounds:
    return {name: Background.load(_file(folder, name)) for name in (PLAIN, *SAMPLES)}


@cache
def shipped_backgrounds() -> Backgrounds:
    """PDB-wide, for banks too small to have their own."""
    return load_backgrounds(shipped("data", "models"))


def _file(folder: Path, name: str) -> Path:
    return folder / f"background-{name.replace(' ', '-')}.json"
