"""What the columns of a screen's table mean.

Vendors repeat headings ("Conc, Units, Salt, Conc, Units, Buffer") and tell "[Salt]" from "Salt",
so a column is known by its place and its cells as well as by its name.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from spreccc_core.chemistry import find_chemical, parse_recipe
from spreccc_core.sources.cells import Cell, is_missing

UNIT = re.compile(
    r"(?<![a-z])(%? ?\(?[wv] ?/ ?[wv]\)?|% ?sat\w*|mg/ml|[mµμu]?(?:mol/l|m)|%)(?![a-z])", re.I
)
_NUMERIC = re.compile(rf"[\d.,]+(e[+-]?\d+)? ?({UNIT.pattern})?", re.I)
_REMARKS = re.compile(
    r"note|comment|remark|result|reason|caution|warning|stock|protein|sample|soak|freez|precedent",
    re.I,
)
_SAMPLED_CELLS = 20
_PARTS = (
    "salt|buffer|precipitant|precipitation|ppt|additive|polymer|organic|cryoprotectant|cryo|ligand|detergent|"
    "chemical|ingredient|component|compound|other"
)
_OF = rf"(?P<of>(?:(?:{_PARTS}|reagent)s?)*)"
_ROLES = {
    "well": r"(?:plate|ht)?(?:well|position|pos|location)s?(?:id|no|number|name|position|label)?",
    "number": r"(?:tube|condition|reagent|solution)?(?:no|nr|num|number|id)|tube",
    "row": r"row",
    "column": r"col|column",
    "screen": r"(?:screen|kit)(?:name)?",
    "whole": r"(?:crystalli[sz]ation|well|reservoir)?(?:condition|formulation|composition|recipe|"
    r"cocktail|solution|reservoir|contents)s?",
    "vague": r"name|description|details|text",
    "amount": rf"{_OF}(?:final)?(?:conc|concn|concentration|amount)",
    "unit": rf"{_OF}(?:conc|concentration)?units?",
    "ph": rf"{_OF}ph",
    "final": r"(?:final|nominal|measured|average|well)ph",
    "name": rf"{_OF}(?:name)?",
}


@dataclass(frozen=True, slots=True)
class Column:
    """`of` ties "Salt 2 conc" to "Salt 2". `chemical` heads a column of its own amounts."""

    place: int
    role: str
    of: str = ""
    unit: str | None = None
    chemical: str | None = None


Slot = dict[str, Column]
"""One ingredient's columns, by role: "name", "amount", "unit" and "ph"."""


@dataclass
class Layout:
    """`single` has the columns that describe the whole row, such as "well"."""

    slots: list[Slot] = field(default_factory=list)
    single: dict[str, Column] = field(default_factory=dict)
    row_an_ingredient: bool = False

    @property
    def places(self) -> set[int]:
        return {column.place for group in (*self.slots, self.single) for column in group.values()}


def columns_of(header: Sequence[Cell]) -> list[Column]:
    named = [(place, c) for place, c in enumerate(header) if isinstance(c, str) and len(c) < 200]
    return [column for place, cell in named if (column := _column(place, cell))]


def _column(place: int, heading: str) -> Column | None:
    if heading in ("#", "№"):
        return Column(place, "number")
    found = UNIT.search(heading)
    unit = found[0] if found else None
    bare = UNIT.sub("", heading)
    bracketed = bare.startswith("[")
    plain = bare if bracketed else re.sub(r"[(\[].*", "", bare, flags=re.DOTALL)
    letters, digits = re.sub(r"[\W\d_]", "", plain).lower(), re.sub(r"\D", "", plain)
    for role, pattern in _ROLES.items():
        if letters and (match := re.fullmatch(pattern, letters)):
            of = match.groupdict().get("of", "") + digits
            return Column(place, "amount" if bracketed and role == "name" else role, of, unit)
    if unit and not re.match(r"[\d.]+ ", bare) and (known := find_chemical(bare.strip(" ()[],"))):
        return Column(place, "amount", known.name, unit, known.name)
    return None


def names_chemistry(columns: Sequence[Column]) -> bool:
    return any(column.role in ("name", "whole", "vague") or column.chemical for column in columns)


def names_wells(columns: Sequence[Column]) -> bool:
    return any(column.role in ("well", "number") for column in columns)


def layout_of(header: Sequence[Cell], rows: Sequence[Sequence[Cell]]) -> Layout:
    columns = [_by_content(column, rows) for column in columns_of(header)]
    known = {column.place for column in columns}
    columns += [
        Column(place, "name", f"column {place}")
        for place, heading in enumerate(header)
        if place not in known and not _REMARKS.search(str(heading)) and _holds_recipes(place, rows)
    ]
    names = _name_columns(columns)
    layout = Layout(row_an_ingredient=len(names) == 1 and names[0].role == "name")
    for column in columns:
        if column.role in ("well", "number", "row", "column", "screen", "final"):
            layout.single.setdefault(column.role, column)
    parts = [c for c in columns if c.role in ("amount", "unit") and not c.chemical]
    layout.slots = _slots([replace(column, role="name") for column in names], parts)
    layout.slots += [{"amount": column} for column in columns if column.chemical]
    layout.slots.sort(key=lambda slot: min(column.place for column in slot.values()))
    layout.row_an_ingredient &= len(layout.slots) == 1
    _place_phs(layout, [column for column in columns if column.role == "ph"])
    return layout


def _filled(place: int, rows: Sequence[Sequence[Cell]]) -> list[str]:
    return [str(row[place]) for row in rows if place < len(row) and not is_missing(row[place])]


def _holds_recipes(place: int, rows: Sequence[Sequence[Cell]]) -> bool:
    """Under any heading, cells such as "20% PEG 3350" belong in the well."""
    sample = [parse_recipe(text[:200]) for text in _filled(place, rows)[:_SAMPLED_CELLS]]
    return 2 * sum(any(part.unit for part in each.components) for each in sample) > len(sample)


def _by_content(column: Column, rows: Sequence[Sequence[Cell]]) -> Column:
    """Numbers under "Salt (M)" are amounts, and under "Condition" they count the wells."""
    if column.role == "ph" and _holds_recipes(column.place, rows):  # as under "Buffer/pH"
        return replace(column, role="name")
    if column.role not in ("name", "whole", "vague"):
        return column
    filled = _filled(column.place, rows)
    if 2 * sum(bool(_NUMERIC.fullmatch(text[:40])) for text in filled) <= len(filled):
        return column
    counts = column.role != "name" or (column.of == "reagent" and not column.unit)
    return replace(column, role="number" if counts else "amount")


def _name_columns(columns: list[Column]) -> list[Column]:
    """A column that repeats the others as one text, or only labels the well, is passed over."""
    names, wholes, vague = ([c for c in columns if c.role == r] for r in ("name", "whole", "vague"))
    itemised = any(c.role == "amount" or c.of.startswith(("precipitant", "ppt")) for c in columns)
    if itemised and (names or any(column.chemical for column in columns)):
        return names
    if itemised:
        return [replace(column, role="name") for column in (vague or wholes)[:1]]
    return [*wholes[:1], *names] or vague[-1:]


def _slots(names: list[Column], parts: list[Column]) -> list[Slot]:
    """Join columns by what they are of, and failing that by the order in which they come."""
    slots: list[Slot] = []
    loose = []
    for name in names:
        alone = name.of and sum(other.of == name.of for other in names) == 1
        if alone and any(part.of == name.of for part in parts):
            slots.append({"name": name})
        else:
            loose.append(name)
    tied = list(slots)
    run: Slot | None = None
    for column in sorted([*loose, *parts], key=lambda column: column.place):
        slot = next((slot for slot in tied if slot["name"].of == column.of), None)
        if slot is None and column.role == "unit":  # a bare "Units" follows its amount
            amounts = [slot for slot in slots if "amount" in slot]
            slot = max(amounts, key=lambda slot: slot["amount"].place, default=None)
        if slot is None or column.role in slot:
            if run is None or column.role in run:
                slots.append(run := {})
            slot = run
        slot[column.role] = column
    return slots


def _place_phs(layout: Layout, phs: list[Column]) -> None:
    """A pH is of the ingredient that it names or follows. A lone one is the buffer's or well's."""
    named = [slot for slot in layout.slots if "name" in slot]
    for ph in phs:
        owners = [slot for slot in named if ph.of and slot["name"].of == ph.of]
        if len(phs) > 1 or layout.row_an_ingredient:
            owners += [slot for slot in named[::-1] if slot["name"].place < ph.place] + named
        else:
            owners += [slot for slot in named if slot["name"].of.startswith("buffer")]
        if owners and "ph" not in owners[0]:
            owners[0]["ph"] = ph
        else:
            layout.single.setdefault("final", ph)
