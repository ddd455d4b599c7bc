import json

import pytest

from tests.synthetic import LYSOZYME


def test_a_plate_meets_the_options(spreccc):
    options = ["--wells", 24, "--volume", 300, "--ph", 6, 8, "--avoid", "PEG 3350, sulfate"]
    result = spreccc("plate", "-", "--json", *options, stdin=LYSOZYME)
    plate = json.loads(result.out)
    assert (result.status, plate["volume_ul"], len(plate["wells"])) == (0, 300, 24)
    for well in plate["wells"]:
        assert sum(p["ul"] for p in well["pipette"]) + well["water_ul"] == pytest.approx(300)
        (ph,) = (part["ph"] for part in well["components"] if part["ph"])
        assert 6 <= ph <= 8
        assert not [p for p in well["components"] if "sulfate" in p["name"] or "3350" in p["name"]]


@pytest.mark.parametrize(
    ("options", "text", "complaint"),
    [
        (["--wells", 48], LYSOZYME, "24 or 96"),
        (["--avoid", "zorbamide"], LYSOZYME, "zorbamide"),
        (["--sample", "gas"], LYSOZYME, "sample type"),
        (["--ph", 13, 14], LYSOZYME, "Widen the pH range"),
        ([], f">a\n{LYSOZYME}\n>b\n{LYSOZYME}", "one construct"),
    ],
    ids=["wells", "avoid", "sample", "pH", "batch"],
)
def test_a_refusal_is_one_line(spreccc, options, text, complaint):
    result = spreccc("plate", "-", *options, stdin=text)
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert complaint in result.err
