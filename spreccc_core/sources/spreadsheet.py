"""A table as people save it, read as named columns and numbered rows.

Nothing here knows what the columns mean, so it serves any kind of list:

    for sheet in read_sheets(path, {"name": ["chemical"], "amount": ["conc"]}, [["name"]]):
        for row in sheet.rows:
            amount = as_number(row.cells.get("amount"), "amount")
"""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from spreccc_core.errors import InputError
from spreccc_core.sources.cells import Cell, quoted
from spreccc_core.sources.grids import HEADER_ROWS, MAX_COLUMNS, Grid, Line, read_grids

_REMARK = re.compile(r"[(\[].*", re.DOTALL)
_UNIT = re.compile(
    r"[(\[].*[)\]]|[°º]? ?[ckf]|[℃åa%-]|[mµμu]?[ml]|% ?[wv]/[wv]|mg/ml|[dmy./-]{6,10}|units?",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Row:
    """The filled cells by column name, or else the `fault` that makes the row unusable."""

    where: str
    cells: dict[str, Cell] = field(default_factory=dict)
    fault: str | None = None


@dataclass(frozen=True, slots=True)
class Sheet:
    """`headings` gives each column found as it was written; `unread` lists the other headings."""

    headings: dict[str, str]
    unread: list[str]
    rows: list[Row]


def read_sheets(
    path: Path, columns: Mapping[str, Iterable[str]], required: Sequence[Sequence[str]]
) -> list[Sheet]:
    """Read each sheet of a CSV, TSV, Excel or Parquet file that has the required columns.

    `columns` maps a name to its synonyms. Case, spaces, punctuation and a remark in brackets do
    not matter. The header is the first row with at least one name of each group in `required`.
    A row of units under it joins the headings. Rows above it, empty rows, `#` comments and
    repeats of the header are skipped.
    """
    names = {_key(spelling): name for name in columns for spelling in (name, *columns[name])}

    def names_in(line: Line) -> set[str]:
        cells = [] if isinstance(line, str) else line[:MAX_COLUMNS]
        return {name for cell in cells if (name := _name_of(cell, names))}

    def lacking(line: Line) -> list[Sequence[str]]:
        found = names_in(line)
        return [group for group in required if found.isdisjoint(group)]

    grids = read_grids(path, lambda line: len(names_in(line)))
    headed = []
    for grid in grids:
        headers = (i for i, line in enumerate(grid.lines[:HEADER_ROWS]) if not lacking(line))
        if (header := next(headers, None)) is not None:
            headed.append((grid, header))
    if headed:
        return [_sheet(path, *pair, names, one_of_many=len(headed) > 1) for pair in headed]

    top = [line for grid in grids for line in grid.lines[:HEADER_ROWS] if any(line)]
    if not top:
        raise InputError(f"{path.name} is empty.")
    wanted = " and no ".join(
        " or ".join(f'"{name}"' for name in group[:3]) + " column"
        for group in min(map(lacking, top), key=len)
    )
    raise InputError(f"{path.name} has no {wanted}. Name the columns in a row above the data.")


def _key(heading: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKD", heading.replace("º", ""))).lower()


def _name_of(cell: Cell, names: Mapping[str, str]) -> str | None:
    if not isinstance(cell, str) or len(cell) > 200:
        return None
    return names.get(_key(cell)) or names.get(_key(_REMARK.sub("", cell)))


def _positions(path: Path, header: list[Cell], names: Mapping[str, str]) -> dict[str, int]:
    claims: dict[str, list[int]] = {}
    for index, cell in enumerate(header):
        if name := _name_of(cell, names):
            claims.setdefault(name, []).append(index)
    positions = {}
    for name, indices in claims.items():
        best = [index for index in indices if _key(str(header[index])) == _key(name)] or indices
        if len(best) > 1:
            raise InputError(
                f"{path.name}: the columns {quoted(header[best[0]])} and "
                f'{quoted(header[best[1]])} both mean "{name}". Rename or remove one.'
            )
        positions[name] = best[0]
    return positions


def _sheet(
    path: Path, grid: Grid, start: int, names: Mapping[str, str], *, one_of_many: bool
) -> Sheet:
    header: list[Cell] = list(grid.lines[start][:MAX_COLUMNS])
    positions = _positions(path, header, names)
    prefix = f'sheet "{grid.name}", ' if one_of_many else ""
    headings = {name: str(header[index]) for name, index in positions.items()}
    rows = []
    for number, line in enumerate(grid.lines[start + 1 :], grid.first_number + start + 1):
        where = f"{prefix}row {number}"
        if isinstance(line, str):
            rows.append(Row(where, fault=line))
        elif number == grid.first_number + start + 1 and _is_units(line):
            for name, index in positions.items():
                if index < len(line) and line[index]:
                    headings[name] += f" ({line[index]})"
        elif line == header or _is_comment(line):
            continue
        elif grid.is_delimited and any(line[len(grid.lines[start]) :]):
            fault = "it has more cells than the header; put quotes round a cell with a separator"
            rows.append(Row(where, fault=fault))
        elif cells := {
            name: line[index]
            for name, index in positions.items()
            if index < len(line) and line[index] is not None
        }:
            rows.append(Row(where, cells))
    used = set(positions.values())
    unread = [str(cell) for index, cell in enumerate(header) if cell and index not in used]
    return Sheet(headings, unread, rows)


def _is_units(line: list[Cell]) -> bool:
    return all(_UNIT.fullmatch(str(cell)) for cell in line if cell is not None)


def _is_comment(line: list[Cell]) -> bool:
    # "#12" beside other cells is somebody's sample number.
    first = line[0] if line else None
    if not isinstance(first, str) or not first.startswith("#"):
        return False
    return not any(line[1:]) or bool(re.match(r"#\s+\D", first))
