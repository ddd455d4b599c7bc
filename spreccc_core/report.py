"""Results as the plain data that `--json` prints."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from spreccc_core.arrays import Integers
from spreccc_core.bank import (
    PH,
    POLYMERS,
    TECHNIQUES,
    TEMPERATURE,
    Bank,
    any_size,
    length_of,
    unit_of,
)
from spreccc_core.chemistry import Component, Recipe, describe
from spreccc_core.models import Prediction, Suggestion, check_level
from spreccc_core.models.precedents import fully_scored
from spreccc_core.search import Partner, set_aside
from spreccc_core.sequence import Construct, Refusal, Span
from spreccc_core.sources import Entry

Json = dict[str, Any]
_NEIGHBOUR_SCORES = ("identity", "coverage", "mash_similarity", "mash_p")


def prediction_json(prediction: Prediction, level: float = 0.75) -> Json:
    """Chemicals come most probable first; `level` sets every `low` and `high`."""
    check_level(level)
    baseline, columns = prediction.bank.background.presence, prediction.variables.column

    def estimate(variable: str) -> Json | None:
        density = prediction.density(variable)
        return vars(density.estimate(level)) if density else None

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
                "components": [component_json(component) for component in recipe.components],
                "ph": recipe.ph,
                "probability": recipe.probability,
                "entries": prediction.bank.ids[supporting_rows(prediction.bank, recipe)].tolist(),
            }
            for recipe in prediction.recipes
        ],
    }


def supporting_rows(bank: Bank, recipe: Suggestion) -> Integers:
    """The neighbours that used a recipe's chemicals, or else a few other proteins that did."""
    return recipe.rows if len(recipe.rows) else bank.conditions.rows_with_recipe(recipe.key)[:3]


def describe_size(construct: Construct) -> str:
    chains = f" in {len(construct.chains)} chains" if len(construct.chains) > 1 else ""
    mass = f"{construct.mass_da / 1000:.1f} kDa"
    return f"{construct.length:,} residues{chains}, {mass}, pI {construct.pi:.1f}"


def describe_set_aside(construct: Construct) -> list[str]:
    """Each stretch that searches ignore, such as "His tag, thrombin site (1-20)"."""
    described = []
    for number, chain in enumerate(construct.chains, 1):
        stretches: list[list[Span | Partner]] = []
        for part in set_aside(chain):
            last = stretches[-1][-1] if stretches else None
            if isinstance(part, Span) and isinstance(last, Span) and last.end == part.start:
                stretches[-1].append(part)
            else:
                stretches.append([part])
        where = f"chain {number}, " if len(construct.chains) > 1 else ""
        for parts in stretches:
            named = [part for part in parts if getattr(part, "kind", "") != "linker"] or parts
            names = ", ".join(dict.fromkeys(part.name for part in named))
            described.append(f"{names} ({where}{parts[0].start + 1}-{parts[-1].end})")
    return described


def describe_with_ph(components: Sequence[Component], ph: float | None) -> str:
    """With the solution's pH, unless a component already shows it."""
    shown = ph is None or any(component.ph == ph for component in components)
    return describe(components) + ("" if shown else f", at pH {ph:g}")


def _neighbours(prediction: Prediction) -> list[Json]:
    neighbours, bank = fully_scored(prediction), prediction.bank
    columns = {"pdb_id": bank.column("id", neighbours.rows)}
    for name in _NEIGHBOUR_SCORES:
        columns[name] = getattr(neighbours, name).tolist()
    columns["own"] = bank.column("own", neighbours.rows)
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def overview_row(result: Prediction | Refusal) -> Json:
    """One row of a table of many proteins."""
    if isinstance(result, Refusal):
        return {"Name": result.name, "Verdict": f"Refused: {result.error}"}
    chemicals = result.variables.chemicals
    likeliest = np.argsort(-result.presence[: len(chemicals)], kind="stable")[:3]
    ph, temperature = result.density(PH), result.density(TEMPERATURE)
    return {
        "Name": result.construct.name,
        "Residues": result.construct.length,
        "Neighbours": len(result.neighbours),
        "Closest": "".join(result.bank.labels(result.neighbours.rows[:1])),
        "Likeliest chemicals": ", ".join(
            f"{chemicals[column]} ({result.presence[column]:.0%})" for column in likeliest
        ),
        "pH (median)": ph and round(ph.median, 1),
        "°C (mode)": temperature and round(temperature.mode),
        "Verdict": result.verdict,
    }


def entry_row(entry: Entry) -> Json:
    """One of the lab's records, under headings that it can be imported by."""
    return {
        "id": entry.id,
        "details": entry.text,
        "ph": entry.ph or entry.ph_range,
        "temp_c": entry.temp_k and round(entry.temp_k - 273.15, 2),
        "method": entry.method,
        "deposited": entry.dated,
        "molecule": entry.chains[0].molecule if entry.chains else None,
        "title": entry.title,
        "resolution": entry.resolution,
        "space_group": entry.space_group,
        "sequence": ":".join(chain.sequence for chain in entry.chains),
    }


def component_json(component: Component) -> Json:
    keys = ("name", "amount", "unit", "ph", "role", "low", "high")
    return {key: getattr(component, key) for key in keys}


def recipe_json(recipe: Recipe) -> Json:
    return {
        "components": [component_json(component) for component in recipe.components],
        "ph": recipe.ph,
        "temperature_c": recipe.temperature_c,
        "unrecognised": list(recipe.unrecognised),
        "implausible": list(recipe.implausible),
        "complete": recipe.complete,
        "drop": recipe.drop.describe(),
    }
