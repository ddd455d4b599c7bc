"""Rows copied from a spreadsheet, or saved as CSV."""

import csv
import re
from collections import Counter
from io import StringIO
from itertools import islice

from spreccc_core.errors import InputError
from spreccc_core.sequence.identifiers import identifiers_in
from spreccc_core.sequence.nucleotides import is_nucleic
from spreccc_core.sequence.prose import is_residues
from spreccc_core.sequence.records import MIN_LENGTH, Draft, Found, Refusal, quote

_DELIMITERS = "\t,;|"
_SAMPLE_ROWS = 50
_LONGER_THAN_A_NAME = 20
_SEQUENCE_HEADING = re.compile(
    r"(?i)(?:(?:protein|aa|amino.acids?|construct|peptide|full|dna).?)?seq(?:uences?|uenz)?"
    r"(?:.?\(?aa\)?)?"
)
_NAME_HEADING = re.compile(r"(?i)name|construct|protein|target|gene|sample|entry|\bid\b|_id")

Row = list[str]


def read_table(text: str) -> list[Found] | None:
    """A record for each row, or None if the text is no table of sequences."""
    for delimiter in _DELIMITERS:
        if delimiter not in text:
            continue
        try:
            reader = csv.reader(StringIO(text), delimiter=delimiter, skipinitialspace=True)
            rows = ([cell.strip() for cell in row] for row in reader if _has_content(row))
            sample = list(islice(rows, _SAMPLE_ROWS))
            if columns := _sequence_columns(sample):
                return _read_rows([*sample, *rows], columns)
        except csv.Error as error:
            raise InputError(f"The text cannot be read as a table: {error}.") from None
    return None


def _has_content(row: Row) -> bool:
    return any(cell.strip(" -:") for cell in row)


def _cell(row: Row, column: int) -> str:
    return row[column] if column < len(row) else ""


def _letters(cell: str) -> str:
    return "".join(filter(str.isalpha, cell[:2_000])).upper()


def _is_sequence(cell: str, least: int = _LONGER_THAN_A_NAME) -> bool:
    return len(_letters(cell)) >= least and is_residues(cell)


def _sequence_columns(rows: list[Row]) -> list[int]:
    filled = [row for row in rows if sum(map(bool, row)) > 1]
    headed = {
        column
        for row in filled
        for column, cell in enumerate(row)
        if _SEQUENCE_HEADING.fullmatch(cell)
    }
    found = [
        (row, column, cell)
        for row in rows
        for column, cell in enumerate(row)
        if _is_sequence(cell, MIN_LENGTH if column in headed else _LONGER_THAN_A_NAME)
    ]
    # The delimiter has to part a sequence from something else, not merely occur in a title.
    if not any(sum(map(bool, row)) > 1 for row, _, _ in found) or _is_numbered_text(rows):
        return []
    if all(any(mark in cell for mark in ",;|") for _, _, cell in found):
        return []  # Another delimiter is the real one, as with decimal commas.
    protein = Counter(column for _, column, cell in found if not is_nucleic(_letters(cell)))
    counts = protein or Counter(column for _, column, _ in found)
    most = max(counts.values())
    columns = [column for column, count in counts.items() if 2 * count >= most]
    return sorted(headed.intersection(columns) or columns)


def _is_numbered_text(rows: list[Row]) -> bool:
    """One sequence with a tab between each line and its residue number."""
    if len(rows) < 2:
        return False
    first, second = ("".join(row) for row in rows[:2])
    return any(
        _cell(rows[0], side).isdecimal()
        and _cell(rows[1], side).isdecimal()
        and len(rows[0][side] + rows[1][side]) < 12
        and int(rows[1][side]) - int(rows[0][side]) == len(_letters(line))
        for side, line in ((0, first), (-1, second))
    )


def _read_rows(rows: list[Row], columns: list[int]) -> list[Found]:
    first = next(
        index
        for index, row in enumerate(rows)
        if any(_is_sequence(_cell(row, column), MIN_LENGTH) for column in columns)
        and not _SEQUENCE_HEADING.fullmatch(_cell(row, columns[0]))
    )
    start = _first_data_row(rows[:first], columns[0])
    heading = rows[start - 1] if start else []
    name_column = _name_column(heading, rows[first], columns)

    records: list[Found] = []
    for number, row in enumerate(rows[start:], 1):
        if row == heading:
            continue
        name = _cell(row, name_column) if name_column is not None else ""
        name = name.lstrip(">") or f"row {number}"
        cells = [cell for column in columns if (cell := _cell(row, column))]
        if len(cells) == 1 and len(named := identifiers_in(cells[0])) == 1:
            records += named
        elif words := [cell for cell in cells if " " in cell and not is_residues(cell)]:
            records.append(Refusal(name, f"This is not a protein sequence: {quote(words[0])}."))
        else:
            records.append(Draft(name, ":".join(cells)))
    return records


def _first_data_row(above: list[Row], column: int) -> int:
    """Of the rows above the first good sequence, those below the heading are bad records."""
    for is_heading in (
        _SEQUENCE_HEADING.fullmatch,
        lambda cell: cell and not (cell.isupper() and len(cell) > 3),
    ):
        for index, row in enumerate(above):
            if is_heading(_cell(row, column)):
                return index + 1
    return sum(sum(map(bool, row)) == 1 for row in above)


def _name_column(heading: Row, row: Row, sequence_columns: list[int]) -> int | None:
    def merit(column: int) -> tuple[bool, bool, bool]:
        title = _cell(heading, column)
        return (
            title.lower() == "name",
            bool(_NAME_HEADING.search(title)),
            any(map(str.isalpha, row[column])),
        )

    others = [
        column
        for column, cell in enumerate(row)
        if column not in sequence_columns and (cell or _cell(heading, column))
        if len(cell) < 60 or not is_residues(cell)
    ]
    return max(others, key=merit, default=None)
