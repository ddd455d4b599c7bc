import pytest

from spreccc_core.chemistry import describe, parse_recipe

WELL = "reservoir: 13% w/v PEG 4000, 0.1 M MES pH 6.1"
PROTEIN = "protein: 0.015 M Tris pH 8, 0.12 M sodium chloride"
CRYO = "cryo: 22% v/v glycerol"


def fill(template):
    well, protein = "13% PEG 4000, 0.1 M MES pH 6.1", "15 mM Tris pH 8, 120 mM NaCl"
    return parse_recipe(template.format(well=well, protein=protein))


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("Protein: {protein}. Well: {well}", [PROTEIN, WELL]),
        ("9 mg/ml in {protein} was mixed with {well}", [PROTEIN, WELL]),
        ("protein in {protein}, {well}", [PROTEIN, WELL]),
        ("{protein}; reservoir {well}", [PROTEIN, WELL]),
        ("{well}. The enzyme was in {protein}", [WELL, PROTEIN]),
        ("{well}, cryo 22% glycerol", [WELL, CRYO]),
        ("{well} with 22% glycerol as cryoprotectant", [WELL, CRYO]),
        ("{well}. Frozen in reservoir plus 22% glycerol", [WELL, CRYO]),
        ("{well}. Transferred to 22% glycerol and frozen", [WELL, CRYO]),
        ("{well}; soaked in mother liquor with 3 mM ATP", [WELL, "soak: 3 mM ATP"]),
    ],
)
def test_roles_that_the_text_gives(template, expected):
    recipe = fill(template)
    assert describe(recipe.components) == "; ".join(expected)
    assert recipe.ph == 6.1
    assert not recipe.roles_inferred


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("{protein}; {well}", [PROTEIN, WELL]),
        ("{well}; {protein}; 2 mM DTT", [WELL, PROTEIN + ", 2 mM DTT"]),
        ("{well}; 4% glycerol; 22% glycerol", [WELL + ", 4% v/v glycerol", CRYO]),
    ],
)
def test_roles_that_rules_infer(template, expected):
    recipe = fill(template)
    assert describe(recipe.components) == "; ".join(expected)
    assert recipe.roles_inferred


@pytest.mark.parametrize(
    "text",
    [
        "7 mg/mL protein, 0.1 M MES, 13% PEG 4000",
        "13% PEG 4000, 7 mg/mL protein, 0.1 M MES",
        "15 mM Tris, 13% PEG 4000, 2 mM DTT",
        "13% PEG 4000, 22% glycerol",
        "15 mM citric acid, 85 mM Bis-Tris propane, 13% PEG 4000",
        "40 mM Tris pH 7.4, 1.3 M sodium citrate pH 7.4",
        "reservoir: 15 mM Tris, 0.1 M MES, 13% PEG 4000",
    ],
)
def test_what_stays_in_the_reservoir(text):
    assert {each.role for each in parse_recipe(text).components} == {"reservoir"}


@pytest.mark.parametrize(
    "salt", ["4% NaCl", "10 % w/v sodium chloride", "0.6 M NaCl", "1.5 M NaCl"]
)
@pytest.mark.parametrize("start", ["", "lysozyme 40 mg/ml in "])
def test_salt_is_lysozymes_precipitant(start, salt):
    recipe = parse_recipe(f"{start}0.1 M sodium acetate pH 4.4, {salt}")
    assert [each.name for each in recipe.reservoir] == ["sodium acetate", "sodium chloride"]
    assert recipe.complete


def test_a_recipe_without_precipitant_is_incomplete():
    assert not fill("{protein}").complete
    assert not fill("0.1 M MES; cryo: 30% PEG 400").complete


def test_the_reservoir_names_a_chemical_once_at_its_strongest():
    assert describe(parse_recipe("6% PEG 4000; 12% PEG 4000").reservoir) == "12% w/v PEG 4000"
