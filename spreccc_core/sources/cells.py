"""Text and numbers out of spreadsheet cells. A cell that cannot be read raises `InputError`."""

import math
import re
from datetime import date, time
from decimal import Decimal

from spreccc_core.errors import InputError

Cell = object
"""Text from CSV; also a number, a date or a truth value from Excel and Parquet; None if empty."""

_PLACEHOLDERS = {"-", "--", "–", "—", "?", ".", "na", "n/a", "n.a.", "#n/a", "nan", "nat"} | {
    "nd", "n.d.", "n/d", "null", "none", "unknown", "<na>", "\\n",
}  # fmt: skip
_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)
_COMMA_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


def is_missing(cell: Cell) -> bool:
    """Whether a cell is empty or holds a stand-in for nothing, such as `n/a`."""
    return cell is None or (isinstance(cell, str) and cell.lower() in _PLACEHOLDERS)


def as_text(cell: Cell) -> str | None:
    """A cell as its owner sees it: the number 17 is `17`, not `17.0`."""
    if cell is None or isinstance(cell, str):
        return cell
    if isinstance(cell, float):
        return f"{cell:.15g}"
    return str(cell)


def as_number(cell: Cell, label: str, *, small: bool = False) -> float | None:
    """Read a number with a decimal point or comma.

    `1,250` is refused as ambiguous, unless the quantity is `small`: never in the thousands.
    """
    if is_missing(cell):
        return None
    if isinstance(cell, date | time):
        raise InputError(
            f"the spreadsheet turned the {label} into a date ({cell}); "
            "format the column as numbers and type it again"
        )
    number = math.nan
    if isinstance(cell, str):
        text = cell.lstrip("'").replace("−", "-")
        if not small and _COMMA_THOUSANDS.fullmatch(text):
            raise InputError(
                f"the {label} {quoted(cell)} is ambiguous; "
                f"write {text.replace(',', '')} or {text.replace(',', '.')}"
            )
        if _NUMBER.fullmatch(text):
            number = float(text.replace(",", "."))
    elif isinstance(cell, int | float | Decimal) and not isinstance(cell, bool):
        number = float(cell)
    if not math.isfinite(number):
        raise InputError(f"the {label} {quoted(cell)} is not a number")
    return number


def quoted(cell: Cell) -> str:
    """A cell on one short line, for a message."""
    text = " ".join(str(as_text(cell)).split())
    return f'"{text[:37]}..."' if len(text) > 40 else f'"{text}"'
