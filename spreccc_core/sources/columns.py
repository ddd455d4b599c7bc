"""The columns of a table of records, the headings that they go by, and the template."""

import csv
import io

_TEMPERATURE_WORDS = (
    "temperature", "temp", "crystallization temperature", "crystallisation temperature",
    "growth temperature", "incubation temperature",
)  # fmt: skip


def _temperature_in(*units: str) -> list[str]:
    return [
        f"{word} {link} {unit}"
        for word in (*_TEMPERATURE_WORDS, "t")
        for link in ("", "in", "deg", "degrees")
        for unit in units
    ]


def _of_crystallization(*words: str) -> list[str]:
    prefixes = ("", "crystallization", "crystallisation", "crystal", "growth")
    return [f"{prefix} {word}" for prefix in prefixes for word in words]


COLUMNS: dict[str, list[str]] = {
    "id": ["identifier", "record id", "sample id", "crystal id", "experiment id", "lab id"],
    "pdb_id": ["pdb", "pdb code", "pdb entry", "entry", "entry id", "rcsb id", "structure id"],
    "name": ["sample", "sample name", "construct id", "construct name", "protein id", "target id"],
    "sequence": [
        "seq", "sequences", "protein sequence", "protein seq", "amino acid sequence",
        "aa sequence", "aa seq", "construct sequence", "fasta",
    ],
    "details": [
        *_of_crystallization("condition", "conditions", "details", "recipe", "solution"),
        "pdbx_details", "reservoir", "reservoir solution", "reservoir condition",
        "well solution", "mother liquor", "cocktail",
    ],
    "curated": [],
    "precipitant": ["precipitants"],
    "buffer": ["reservoir buffer"],
    "salt": ["salts"],
    "additive": ["additives"],
    "method": _of_crystallization("method", "technique"),
    "ph": [*_of_crystallization("ph"), "ph value", "reservoir ph", "buffer ph"],
    "ph_range": ["pdbx_ph_range"],
    "temp_k": [*_temperature_in("k", "kelvin"), "kelvin"],
    "temp_c": [*_temperature_in("c", "oc", "celsius"), "celsius"],
    "temp_f": _temperature_in("f", "fahrenheit"),
    "temperature": list(_TEMPERATURE_WORDS),
    "deposited": [
        *_of_crystallization("date"), "deposit date", "deposition date", "date deposited",
        "setup date", "date set up", "experiment date",
    ],
    "released": ["release date", "date released", "initial release date"],
    "title": ["structure title"],
    "molecule": ["protein", "protein name", "molecule name", "macromolecule", "target"],
    "organism": ["species", "source organism"],
    "resolution": ["resolution a", "resolution angstrom", "resolution angstroms"],
    "space_group": [],
}  # fmt: skip

ID_COLUMNS = ("id", "pdb_id", "name", "molecule")
INGREDIENT_COLUMNS = ("precipitant", "buffer", "salt", "additive")
TEMPERATURE_COLUMNS = ("temp_k", "temp_c", "temp_f", "temperature")
DATE_COLUMNS = ("deposited", "released")
CONDITION_COLUMNS = (
    "details", "curated", "ph", "ph_range", "method", *INGREDIENT_COLUMNS, *TEMPERATURE_COLUMNS,
)  # fmt: skip

EXAMPLE = {
    "id": "EXAMPLE (this row is never imported)",
    "sequence": "REPLACETHISWITHTHESEQVENCE",
    "details": "20% w/v PEG 3350, 0.2 M sodium chloride, 0.1 M HEPES pH 7.5",
    "method": "sitting drop",
    "ph": "7.5",
    "temp_c": "20",
    "date": "2024-03-21",
    "molecule": "made-up example",
    "organism": "",
    "resolution": "",
}


def template_csv() -> str:
    """A table to fill in. Its one row is an example, which reading leaves out."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([EXAMPLE.keys(), EXAMPLE.values()])
    return text.getvalue()
