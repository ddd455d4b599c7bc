"""CSV, TSV, Excel and Parquet files as rows of cells, within stated limits."""

import csv
import io
import math
import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from spreccc_core.errors import InputError
from spreccc_core.sources.cells import Cell

MAX_BYTES = 500_000_000
MAX_ROWS = 1_048_576  # Excel's own limit, so that a sheet's formatted but empty rows still fit
MAX_COLUMNS = 500
HEADER_ROWS = 100

_DELIMITERS = ",;\t|"
_EXCEL = {".xlsx", ".xlsm"}
_PARQUET = {".parquet", ".pq"}
_OTHER_SPREADSHEETS = {".xls", ".xlsb", ".ods", ".numbers"}
_PADDING = " \t\r\n\0\x1a"
# Characters that look like plain ones: other spaces, invisible marks and full-width forms.
_LOOKALIKES = (
    dict.fromkeys([0xA0, 0x2009, 0x202F, 0x3000], " ")
    | dict.fromkeys([0x200B, 0x200E, 0x200F, 0xFEFF], "")
    | {code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}
)

Line = list[Cell] | str
"""A row's cells, or the reason why it could not be split into cells."""


@dataclass(frozen=True, slots=True)
class Grid:
    """One sheet. Its owner knows its first line as row `first_number`."""

    name: str
    lines: list[Line]
    first_number: int = 1
    is_delimited: bool = False


def read_grids(path: Path, headings_in: Callable[[Line], int]) -> list[Grid]:
    """Read every sheet. A text file's separator is the one that gives most `headings_in` a line."""
    suffix = path.suffix.lower()
    if suffix in _OTHER_SPREADSHEETS:
        raise InputError(f"{path.name}: {suffix} files are not read. Save it as .xlsx or CSV.")
    try:
        _check_size(path, path.stat().st_size)
        if suffix in _EXCEL:
            return _excel(path)
        if suffix in _PARQUET:
            return [_parquet(path)]
        return [_delimited(path, headings_in)]
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror or error}.") from error


def _check_size(path: Path, size: int, rows: int = 0) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{path.name} holds over {MAX_BYTES // 10**6} MB. Split it into parts.")
    if rows > MAX_ROWS:
        raise InputError(f"{path.name} has over {MAX_ROWS:,} rows. Split it into parts.")


def _tidy(cell: Cell) -> Cell:
    if isinstance(cell, str):
        plain = cell if cell.isascii() else cell.translate(_LOOKALIKES)
        return plain.strip(_PADDING) or None
    return None if isinstance(cell, float) and math.isnan(cell) else cell


def _delimited(path: Path, headings_in: Callable[[Line], int]) -> Grid:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(
            f'{path.name} is not UTF-8 text. Save it as UTF-8 (in Excel, "CSV UTF-8") or as .xlsx.'
        ) from None
    _check_size(path, 0, text.count("\n"))
    lines = io.StringIO(text).readlines()

    def fit(delimiter: str) -> int:
        return max(map(headings_in, islice(_split(lines, delimiter), HEADER_ROWS)), default=0)

    return Grid("", list(_split(lines, max(_DELIMITERS, key=fit))), is_delimited=True)


def _split(lines: list[str], delimiter: str) -> Iterator[Line]:
    """Split into cells. A stray quote costs its own row, not the rows that it would swallow."""
    start = 0
    while start < len(lines):
        rest = (lines[index] for index in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True)
        consumed = 0
        try:
            for cells in reader:
                consumed = reader.line_num
                yield [_tidy(cell) for cell in cells]
            return
        except csv.Error:
            yield _split_leniently(lines[start + consumed], delimiter)
            start += consumed + 1


def _split_leniently(line: str, delimiter: str) -> Line:
    """Forgive text after a closing quote, as spreadsheets do."""
    if line.count('"') % 2:
        return "a quotation mark is not closed"
    try:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        return f"a cell is longer than {csv.field_size_limit():,} characters"
    return [_tidy(cell) for cell in cells]


def _excel(path: Path) -> list[Grid]:
    import openpyxl

    try:
        with zipfile.ZipFile(path) as archive:
            _check_size(path, sum(member.file_size for member in archive.infolist()))
        with warnings.catch_warnings(), path.open("rb") as stream:
            warnings.simplefilter("ignore")  # about styles and extensions, which hold no data
            with closing(openpyxl.load_workbook(stream, read_only=True, data_only=True)) as book:
                shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
                return [_worksheet(path, sheet) for sheet in shown]
    except (InputError, PermissionError):
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise InputError(
            f"{path.name} is damaged, has a password or is not an Excel workbook. "
            "Save it again as .xlsx or CSV."
        ) from error


def _worksheet(path: Path, sheet: Any) -> Grid:
    sheet.reset_dimensions()  # some programs state too few rows
    lines: list[Line] = []
    for row in sheet.iter_rows():
        lines.append([_as_shown(cell) for cell in row[:MAX_COLUMNS]])
        _check_size(path, 0, len(lines))
    return Grid(sheet.title, lines)


def _as_shown(cell: Any) -> Cell:
    """Keep the number formats that carry meaning: a percentage, and `1E10` typed as an id."""
    if isinstance(cell.value, int | float) and not isinstance(cell.value, bool):
        if cell.number_format.endswith("0%"):
            return f"{cell.value * 100:.12g}%"
        if "E+" in cell.number_format:
            return f"{cell.value:.14E}"
    return _tidy(cell.value)


def _parquet(path: Path) -> Grid:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with pq.ParquetFile(path) as file:
            groups = map(file.metadata.row_group, range(file.num_row_groups))
            _check_size(path, sum(g.total_byte_size for g in groups), file.metadata.num_rows)
            table = file.read()
        columns = [map(_tidy, column.to_pylist()) for column in table.columns[:MAX_COLUMNS]]
    except (InputError, PermissionError):
        raise
    except (OSError, ValueError, OverflowError, pa.ArrowException) as error:
        raise InputError(f"{path.name} is damaged or is not a Parquet file.") from error
    rows = map(list, zip(*columns, strict=True))
    return Grid("", [table.column_names[:MAX_COLUMNS], *rows], first_number=0)
