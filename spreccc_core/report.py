"""Results as the plain data that `--json` prints."""

import numpy as np

from spreccc_core.bank import (
    PH,
    POLYMERS,
    TECHNIQUES,
    TEMPERATURE,
    any_size,
    length_of,
    unit_of,
)
from spreccc_core.chemistry import Recipe
from spreccc_core.models import Prediction, check_level
from spreccc_core.models.precedents import fully_scored
from spreccc_core.storage import Json

_NEIGHBOUR_SCORES = ("identity", "coverage", "mash_similarity", "mash_p")


def prediction_json(prediction: Prediction, level: float = 0.75) -> Json:
    """Chemicals come most probable first; `level` sets every `low` and `high`."""
    check_level(level)
    baseline, columns = prediction.bank.background.presence, prediction.variables.column

    def estimate(variable: str) -> Json | None:
        density = prediction.density(variable)
        return dict(vars(density.estimate(level))) if density else None

    def ingredient(name: str, variable: str) -> Json:
        return {
            "name": name,
            "probability": prediction.probability(variable),
            "baseline": float(baseline[columns[variable]]),
            "unit": unit_of(variable),
            "concentration": estimate(variable),
        }

    chemicals = [ingredient(name, name) for name in prediction.variables.chemicals]
    order = np.argsort(-prediction.technique, kind="stable")
    return {
        "name": prediction.construct.name,
        "sequence": prediction.construct.sequence,
        "notes": list(prediction.construct.notes),
        "verdict": prediction.verdict,
        "neighbours": _neighbours(prediction),
        "ph": estimate(PH),
        "temperature_c": estimate(TEMPERATURE),
        "technique": {TECHNIQUES[number]: float(prediction.technique[number]) for number in order},
        "chemicals": sorted(chemicals, key=lambda entry: -entry["probability"]),
        "polymers": [
            ingredient(name, any_size(name)) | {"length": estimate(length_of(name))}
            for name in POLYMERS
        ],
        "sample": prediction.neighbours.sample,
        "recipes": [
            {
                "components": [component.to_json() for component in recipe.components],
                "ph": recipe.ph,
                "probability": recipe.probability,
                "entries": prediction.bank.ids[recipe.supporting(prediction.bank)].tolist(),
            }
            for recipe in prediction.recipes
        ],
    }


def _neighbours(prediction: Prediction) -> list[Json]:
    neighbours, bank = fully_scored(prediction), prediction.bank
    columns = {"pdb_id": bank.ids[neighbours.rows].tolist()}
    for name in _NEIGHBOUR_SCORES:
        columns[name] = getattr(neighbours, name).tolist()
    columns["ids"] = bank.column("ids", neighbours.rows)
    columns["own"] = bank.column("own", neighbours.rows)
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def recipe_json(recipe: Recipe) -> Json:
    return {
        "components": [component.to_json() for component in recipe.components],
        "ph": recipe.ph,
        "temperature_c": recipe.temperature_c,
        "unrecognised": list(recipe.unrecognised),
        "implausible": list(recipe.implausible),
        "complete": recipe.complete,
        "drop": recipe.drop.describe(),
    }
