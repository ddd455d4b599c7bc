"""Tables for spreadsheets, in which text stays text."""

import csv
import io
from collections.abc import Mapping, Sequence

_FORMULA_STARTS = ("=", "+", "-", "@")


def csv_bytes(rows: Sequence[Mapping[str, object]]) -> bytes:
    """UTF-8 with the byte-order mark that Excel needs; would-be formulas get an apostrophe."""
    file = io.StringIO()
    writer = csv.DictWriter(file, list(dict.fromkeys(name for row in rows for name in row)))
    writer.writerow({name: _inert(name) for name in writer.fieldnames})
    writer.writerows({name: _inert(value) for name, value in row.items()} for row in rows)
    return file.getvalue().encode("utf-8-sig")


def without_shield(text: str) -> str:
    """Text as it was before `csv_bytes` put an apostrophe in front of it."""
    return text[1:] if _inert(text[1:]) == text else text


def _inert(value: object) -> object:
    is_formula = isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS)
    return f"'{value}" if is_formula else value
