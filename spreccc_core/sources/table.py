"""Rows of a table as entries."""

import re
from datetime import date, time
from pathlib import Path

from spreccc_core.errors import InputError
from spreccc_core.progress import Progress, silent, tracked
from spreccc_core.sources import columns
from spreccc_core.sources.cells import Cell, as_number, as_text, is_missing, quoted
from spreccc_core.sources.dates import DateOrder, as_date, date_order
from spreccc_core.sources.entry import Chain, Entry
from spreccc_core.sources.reading import Reading, Rejected
from spreccc_core.sources.sequence_cell import protein_sequences
from spreccc_core.sources.spreadsheet import Sheet, read_sheets
from spreccc_core.sources.temperatures import as_kelvin, heading_unit
from spreccc_core.spreadsheets import without_shield

Cells = dict[str, Cell]

# What a spreadsheet makes of ids such as 1E10 and 1DEC.
_ID_AS_NUMBER = re.compile(r"\d([.,]\d+)?e\+\d+|[1-9]\d?0{9,}([.,]0+)?", re.IGNORECASE)
_ID_AS_DATE = re.compile(r"0?\d-(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)")
_PH_PREFIX = re.compile(r"^(ph)?\s*[~≈=:]?\s*", re.IGNORECASE)
_PH_RANGE = re.compile(r"(\d\d?(?:[.,]\d+)?)\s*(?:-|–|to)\s*(\d\d?(?:[.,]\d+)?)")
_ANGSTROMS = re.compile(r"(?<=\d)\s?(å|a|angstroms?)$", re.IGNORECASE)


def read_table(path: Path, *, own: bool = False, progress: Progress = silent) -> Reading:
    """Read a CSV, TSV, Excel or Parquet table. A bad row is reported and the others are kept."""
    required = [columns.ID_COLUMNS, ["sequence"], columns.CONDITION_COLUMNS]
    reading = Reading()
    sheets = read_sheets(path, columns.COLUMNS, required)
    for sheet in sheets:
        if sheet.unread:
            reading.notes.append(f"Columns not read: {', '.join(map(quoted, sheet.unread))}.")
        order = _date_order(sheet)
        id_columns = _id_columns(sheet)
        units = {
            name: heading_unit(name) or heading_unit(sheet.headings[name])
            for name in columns.TEMPERATURE_COLUMNS
            if name in sheet.headings
        }
        for row in tracked(sheet.rows, "Reading records", len(sheet.rows), progress):
            try:
                if row.fault:
                    raise InputError(row.fault)
                if _is_example(row.cells):
                    reading.notes.append(f"The template's example ({row.where}) was left out.")
                else:
                    reading.entries.append(_entry(row.cells, id_columns, units, order, own))
            except InputError as error:
                reading.rejected.append(Rejected(row.where, str(error)))
    if not any(sheet.rows for sheet in sheets):
        raise InputError(f"{path.name} has no rows under its header.")
    return reading


def _date_order(sheet: Sheet) -> DateOrder:
    return date_order(
        (row.cells.get(name) for row in sheet.rows for name in columns.DATE_COLUMNS),
        (sheet.headings.get(name, "") for name in columns.DATE_COLUMNS),
    )


def _id_columns(sheet: Sheet) -> list[str]:
    """A protein's name serves as the id only in a table that has nothing better."""
    present = [name for name in columns.ID_COLUMNS if name in sheet.headings]
    return [name for name in present if name != "molecule"] or present


def _is_example(cells: Cells) -> bool:
    return all(cells.get(name) == columns.EXAMPLE[name] for name in ("id", "sequence"))


def _entry(
    cells: Cells, id_columns: list[str], units: dict[str, str | None], order: DateOrder, own: bool
) -> Entry:
    identifier = _identifier(next((cells[name] for name in id_columns if name in cells), None))
    if cells.get("sequence") == columns.EXAMPLE["sequence"]:
        raise InputError("it still has the sequence of the template's example")
    molecule, organism = _label(cells.get("molecule")), _label(cells.get("organism"))
    sequences = protein_sequences(cells.get("sequence"), strict=own)
    ph, ph_range = _ph(cells.get("ph"), strict=own)
    entry = Entry(
        id=identifier,
        chains=tuple(Chain(sequence, molecule, organism) for sequence in sequences),
        details=_details(cells, strict=own),
        curated=_label(cells.get("curated")),
        method=_label(cells.get("method")),
        ph=ph,
        ph_range=_label(cells.get("ph_range")) or ph_range,
        temp_k=_temperature(cells, units, strict=own),
        deposited=as_date(cells.get("deposited"), order),
        released=as_date(cells.get("released"), order),
        title=_label(cells.get("title")),
        resolution=_resolution(cells.get("resolution")),
        space_group=_label(cells.get("space_group")),
        own=own,
    )
    if not entry.has_condition:
        raise InputError("it has no condition: no recipe, pH, temperature or method")
    return entry


def _label(cell: Cell) -> str | None:
    text = None if is_missing(cell) else as_text(cell)
    return text and without_shield(text)


def _identifier(cell: Cell) -> str:
    if cell is None:
        raise InputError("it has no id")
    text = " ".join(str(as_text(cell)).split())
    # The two ways of telling a spreadsheet to leave an id alone.
    if shielded := re.fullmatch(r"""="(.+)"|'([^']+)""", text):
        return shielded[1] or shielded[2]
    if text == columns.EXAMPLE["id"]:
        raise InputError("it still has the id of the template's example; give it one of its own")
    if _ID_AS_NUMBER.fullmatch(text):
        became = f"the number {float(text.replace(',', '.')):g}"
    elif isinstance(cell, date | time) or _ID_AS_DATE.fullmatch(text):
        became = f"the date {text.removesuffix(' 00:00:00')}"
    else:
        return text
    raise InputError(
        f"the spreadsheet turned the id into {became}, as it does with ids like 1E10 and 1DEC; "
        "format the column as text and type the id again"
    )


def _details(cells: Cells, *, strict: bool) -> str | None:
    # A depositor's "NULL" is kept as deposited, for curation to count.
    details = _label(cells.get("details")) if strict else as_text(cells.get("details"))
    parts = [_label(cells[name]) for name in columns.INGREDIENT_COLUMNS if name in cells]
    unsaid = [part for part in parts if part and part not in (details or "")]
    return "; ".join(filter(None, [details, *unsaid])) or None


def _ph(cell: Cell, *, strict: bool) -> tuple[float | None, str | None]:
    """A pH, or else a range of pH."""
    ends = [cell]
    if isinstance(cell, str):
        text = _PH_PREFIX.sub("", cell, count=1) or cell
        ends = list(span.groups()) if (span := _PH_RANGE.fullmatch(text)) else [text]
    values = [as_number(end, "pH", small=True) for end in ends]
    if strict and not all(value is None or 0 < value <= 14 for value in values):
        raise InputError(f"the pH {quoted(cell)} is not between 0 and 14")
    return (values[0], None) if len(values) == 1 else (None, f"{values[0]:g}-{values[1]:g}")


def _temperature(cells: Cells, units: dict[str, str | None], *, strict: bool) -> float | None:
    values = (as_kelvin(cells.get(name), unit, strict=strict) for name, unit in units.items())
    kelvins = [value for value in values if value is not None]
    if kelvins and max(kelvins) - min(kelvins) > 1:
        raise InputError(f"its temperatures disagree ({min(kelvins):g} K and {max(kelvins):g} K)")
    return kelvins[0] if kelvins else None


def _resolution(cell: Cell) -> float | None:
    bare = _ANGSTROMS.sub("", cell) if isinstance(cell, str) else cell
    return as_number(bare, "resolution", small=True)
