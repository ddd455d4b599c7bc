"""The hard texts of the shared folder, against model-labelled readings."""

import csv

import pytest

from spreccc_core.chemistry import describe, parse_recipe

# For each entry: what the reading must contain, how many reservoir components, and the pH.
EXPECTED = {
    "1IR3": (["0.1 M Tris pH 7.5"], 3, 7.5),
    "2J0L": (["26% w/v PEG 4000", "0.2 M lithium sulfate"], 4, 8.5),
    "8E1S": (["17% w/v PEG 10000", "Bis-Tris pH 5.9", "ammonium acetate"], 3, 5.9),
    "6HMR": (["20% w/v PEG 3350"], 2, 6.0),
    "4BZO": (["PEG 3350,", "0.1 M Tris"], 3, 7.6),
    "7K9U": ([", HEPES pH 7,", "20-25% w/v PEG 6000", "10-20% v/v DMSO"], 4, 7.0),
    "6RH2": (["1.2 M ammonium sulfate", "0.1 M Bis-Tris"], 2, 5.3),
    "6CKG": (["8% v/v ethylene glycol; cryo: 20% v/v ethylene glycol"], 3, 7.5),
    "6I83": (["2 M sodium formate; protein: 0.02 M Tris"], 2, 5.0),
    "6GUH": (["0.05 M sodium potassium phosphate", "10% w/v PEG 3350"], 3, 7.5),
    "6NU5": (["0.1 M Bis-Tris propane"], 3, None),
    "6FNJ": (["10% w/v PEG MME 5000"], 4, 7.5),
    "2CRK": (["55-60% sat ammonium sulfate"], 3, 7.2),
    "2BTR": (["10% w/v PEG 4000"], 3, 7.4),
    "1VYZ": (["0.05 M ammonium acetate"], 3, 7.4),
    "8PME": (["HEPES-MOPS", "Morpheus carboxylic acids", "Morpheus precipitant mix 4"], 4, None),
    "2VGF": ([], 0, 6.4),
    "5BXI": (["protein: 0.5 M sodium chloride", "reservoir: 0.2 M magnesium chloride"], 3, 6.0),
    "3T7A": (["2 mM cadmium chloride"], 5, 7.0),
}


@pytest.fixture(scope="module")
def texts(shared):
    with (shared / "inputs" / "hard_recipes.csv").open(newline="", encoding="utf-8") as file:
        return {row["pdb_id"]: row["details"] for row in csv.DictReader(file)}


def test_every_hard_text_has_an_expectation(texts):
    assert texts.keys() == EXPECTED.keys()


@pytest.mark.parametrize("pdb_id", EXPECTED)
def test_hard_text(texts, pdb_id):
    phrases, count, ph = EXPECTED[pdb_id]
    recipe = parse_recipe(texts[pdb_id])
    assert [phrase for phrase in phrases if phrase not in describe(recipe.components)] == []
    assert (len(recipe.reservoir), recipe.ph, recipe.implausible) == (count, ph, ())
    assert recipe.complete == bool(count)
