"""Reading a screen from CSV or Excel: a row a well, or a row an ingredient."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from pathlib import Path

from spreccc_core.chemistry import Component, describe, is_buffer
from spreccc_core.errors import InputError
from spreccc_core.sources.cells import Cell, as_number, as_text, is_missing, quoted
from spreccc_core.sources.grids import HEADER_ROWS, MAX_COLUMNS, Grid, Line, read_grids

from .conditions import checked_ph, read_condition, read_ingredient, with_ph
from .headings import (
    UNIT,
    Column,
    Layout,
    Slot,
    columns_of,
    layout_of,
    names_chemistry,
    names_wells,
)
from .screen import ScreenWell, check_well_count

_MOST_ROWS = 20_000
_AMOUNT = re.compile(rf"(.*?) ?({UNIT.pattern})?", re.IGNORECASE | re.DOTALL)
_POINT_THOUSANDS = re.compile(r"[1-9]\.\d{3}")
_POSITION = re.compile(r"([a-p])[ -]?0*(\d{1,2})", re.IGNORECASE)


@dataclass
class _Draft:
    components: list[Component] = field(default_factory=list)
    ph: float | None = None
    faulty: bool = False


def read_table(path: Path) -> tuple[list[ScreenWell], list[str]]:
    """The wells of the first sheet that lists any, and whatever was left out."""
    grids = read_grids(path, lambda line: len(columns_of(_cells(line))))
    if not any(any(line) for grid in grids for line in grid.lines):
        raise InputError(f"{path.name} is empty.")
    grids = [_unfolded(grid) for grid in grids]
    headed = _headed(grids, names_chemistry) or _headed(grids, names_wells)
    unheaded = InputError(
        f'{path.name} has no "condition" column, nor any such as "salt", "buffer", '
        '"precipitant" or "chemical". Name the columns in a row above the wells.'
    )
    if not headed:
        raise unheaded
    (grid, start), *others = headed
    header, lines = _body(grid, start)
    if len(lines) > _MOST_ROWS:
        raise InputError(f"{path.name} has over {_MOST_ROWS:,} rows. Split it into screens.")
    layout = layout_of(header, [_cells(line) for line in lines.values()])
    if not layout.slots:
        raise unheaded
    drafts, left_out = _read_rows(lines, layout)
    check_well_count(len(drafts), path.name)

    filled = {place for line in lines.values() for place, c in enumerate(_cells(line)) if c}
    if unread := sorted(filled - layout.places):
        headings = [quoted(_at(header, place) or f"number {place + 1}") for place in unread]
        more = f" and {len(headings) - 6} more" if len(headings) > 6 else ""
        left_out.append(f"columns that were not used: {', '.join(headings[:6])}{more}")
    left_out += [f"sheet {quoted(other.name)}: save it as a file of its own" for other, _ in others]
    wells = [
        ScreenWell(name, _finished(draft, layout))
        for name, draft in drafts.items()
        if not draft.faulty
    ]
    return wells, left_out


def _cells(line: Line) -> list[Cell]:
    return [] if isinstance(line, str) else line[:MAX_COLUMNS]


def _at(cells: list[Cell], place: int) -> Cell:
    return cells[place] if place < len(cells) and not is_missing(cells[place]) else None


def _unfolded(grid: Grid) -> Grid:
    """A sheet drawn like the plate, with columns 1, 2, 3 and rows A, B, C, as a row a well."""
    lines: list[Line] = []
    columns: list[str | None] = []
    for line in grid.lines[:HEADER_ROWS]:
        row, *cells = [as_text(cell) for cell in _cells(line)] or [None]
        if cells[:3] == ["1", "2", "3"]:
            columns = cells
        elif columns and isinstance(line, str):
            lines.append(line)
        elif columns and _POSITION.fullmatch(f"{row}1"):
            pairs = zip_longest(columns, cells)
            lines += [[column and f"{row}{column}", cell] for column, cell in pairs if cell]
    return Grid(grid.name, [["well", "condition"], *lines]) if lines else grid


def _headed(grids: list[Grid], will_do: Callable[[list[Column]], bool]) -> list[tuple[Grid, int]]:
    """Each sheet with its fullest row of headings, since a title such as "Conditions" may lead."""
    headed = []
    for grid in grids:
        top = [columns_of(_cells(line)) for line in grid.lines[:HEADER_ROWS]]
        sizes = {number: len(columns) for number, columns in enumerate(top) if will_do(columns)}
        if sizes:
            headed.append((grid, max(sizes, key=sizes.__getitem__)))
    return headed


def _body(grid: Grid, start: int) -> tuple[list[Cell], dict[int, Line]]:
    """The headings, with any row of units under them, and the other rows by number."""
    written = header = _cells(grid.lines[start])
    lines: dict[int, Line] = {}
    for number, line in enumerate(grid.lines[start + 1 :], grid.first_number + start + 1):
        filled = [str(cell) for cell in _cells(line) if cell is not None]
        if isinstance(line, str):
            lines[number] = line
        elif not filled or line == written or re.match(r"#\s*[^\d\s]", filled[0]):
            continue
        elif not lines and _is_units(_cells(line)):
            header = [f"{a} ({b})" if a and b else a for a, b in zip_longest(header, line)]
        elif grid.is_delimited and any(line[len(written) :]):
            lines[number] = "it has more cells than the header; quote any cell with a separator"
        else:
            lines[number] = line
    return header, lines


def _is_units(cells: list[Cell]) -> bool:
    filled = [str(cell) for cell in cells if not is_missing(cell)]
    return all(UNIT.fullmatch(text) or re.fullmatch(r"[(\[]\D*[)\]]", text) for text in filled)


def _read_rows(lines: dict[int, Line], layout: Layout) -> tuple[dict[str, _Draft], list[str]]:
    drafts: dict[str, _Draft] = {}
    left_out = []
    for number, name, line in _named(lines, layout):
        where = f"row {number}, well {name}" if name else f"row {number}"
        if name is None:
            left_out.append(f"{where}: {line if isinstance(line, str) else 'it names no well'}")
            continue
        if name in drafts and not layout.row_an_ingredient:
            left_out.append(f"{where}: an earlier row has the same well")
            continue
        draft = drafts.setdefault(name, _Draft())
        try:
            if isinstance(line, str):
                raise InputError(line)
            _add_row(draft, line, layout)
        except InputError as error:
            draft.faulty = True
            left_out.append(f"{where}: {error}")
    for name, draft in drafts.items():
        if not draft.components and not draft.faulty:
            draft.faulty = True
            left_out.append(f"well {name}: it is empty")
    return drafts, left_out


def _named(lines: dict[int, Line], layout: Layout) -> Iterator[tuple[int, str | None, Line]]:
    """Each row with its well. Merged cells leave a well or a screen named on its first row only."""

    def text(line: Line, role: str) -> str:
        cell = _at(_cells(line), layout.single[role].place) if role in layout.single else None
        return " ".join((as_text(cell) or "").split())[:60]

    several = len({text(line, "screen") for line in lines.values()} - {""}) > 1
    labelled = {"well", "number"} & layout.single.keys() or {
        "row",
        "column",
    } <= layout.single.keys()
    screen = well = ""
    for count, (number, line) in enumerate(lines.items(), 1):
        screen = text(line, "screen") or screen
        place = text(line, "row") + text(line, "column") if "column" in layout.single else ""
        label = text(line, "well") or place or text(line, "number") if labelled else str(count)
        label = re.sub(r"^(\d+)\.0*$", r"\1", label)
        if position := _POSITION.fullmatch(label):
            label = position[1].upper() + position[2]
        well = label or (well if layout.row_an_ingredient else "")
        yield number, (f"{screen} {well}" if several else well) if well else None, line


def _add_row(draft: _Draft, cells: list[Cell], layout: Layout) -> None:
    for slot in layout.slots:
        values = {role: _at(cells, column.place) for role, column in slot.items()}
        ph = _ph(values.get("ph"))
        parts = _ingredients(slot, values, ph)
        if twice := set(parts) & set(draft.components):
            raise InputError(f"{describe(twice)} is listed twice")
        draft.components += parts
        if not parts:
            draft.ph = draft.ph or ph
    if "final" in layout.single:
        draft.ph = draft.ph or _ph(_at(cells, layout.single["final"].place))


def _ph(cell: Cell) -> float | None:
    bare = re.sub(r"(?i)^ph\s*", "", cell) if isinstance(cell, str) else cell
    ph = as_number(bare, "pH", small=True)
    return checked_ph(ph) if ph else None


def _ingredients(slot: Slot, values: dict[str, Cell], ph: float | None) -> tuple[Component, ...]:
    name, written = as_text(values.get("name")), values.get("amount")
    if written is None:
        return with_ph(read_condition(name), ph) if name else ()
    unit = as_text(values.get("unit"))
    if isinstance(written, str) and (match := _AMOUNT.fullmatch(written[:100])) and match[2]:
        written, unit = match[1], _agreed(match[2], unit)
    unit = unit or slot["amount"].unit or ""
    small = unit == "M" or "%" in unit
    if not small and isinstance(written, str) and _POINT_THOUSANDS.fullmatch(written):
        plain = f"{written.replace('.', '')} or {written}0"
        raise InputError(f"the amount {quoted(written)} is ambiguous; write {plain}")
    amount = as_number(written, "amount", small=small)
    if not amount:
        return ()
    if not (name := name or slot["amount"].chemical):
        raise InputError(f"the amount {quoted(values['amount'])} is of no chemical")
    unit = re.sub(r"(?i)^%? ?\(?([wv]) ?/ ?([wv])\)?$", r"% \1/\2", unit)
    return (read_ingredient(name, amount, unit, ph),)


def _agreed(beside_amount: str, in_column: str | None) -> str:
    ours, theirs = (
        re.sub(r"[ ()%]", "", unit or "").lower() for unit in (beside_amount, in_column)
    )
    if not theirs or ours == theirs:
        return beside_amount
    if in_column and not ours and theirs in ("w/v", "v/v", "w/w", "sat"):
        return in_column
    raise InputError(f"the units {quoted(beside_amount)} and {quoted(in_column)} disagree")


def _finished(draft: _Draft, layout: Layout) -> tuple[Component, ...]:
    parts = draft.components
    if layout.row_an_ingredient and len({part.ph for part in parts}) == 1:
        # The same pH on every row is the well's, not that of its PEG.
        bare = [part if is_buffer(part) else replace(part, ph=None) for part in parts]
        return with_ph(bare, parts[0].ph or draft.ph)
    return with_ph(parts, draft.ph)
