"""Reading the editable files of `data/chemistry/`."""

import csv
import tomllib
from functools import cache
from typing import Any

from spreccc_core.resources import shipped


def table(name: str) -> list[dict[str, str]]:
    # A spreadsheet may save the file with a byte order mark.
    with shipped("data", "chemistry", name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def items(cell: str) -> list[str]:
    return [item.strip() for item in cell.split(";") if item.strip()]


@cache
def settings(name: str) -> dict[str, Any]:
    return tomllib.loads(shipped("data", "chemistry", name).read_text(encoding="utf-8"))


def rules() -> dict[str, Any]:
    return settings("rules.toml")
