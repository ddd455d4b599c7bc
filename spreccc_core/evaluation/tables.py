"""The results of an evaluation, as named tables that can be saved."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np

from spreccc_core.resources import shipped
from spreccc_core.storage import read_json, write_json

Row = dict[str, Any]
_FORMAT = ("evaluation", 1)


@dataclass
class Evaluation:
    """`about` says which bank and dates the tables come from. A missing figure is None."""

    about: Row
    tables: dict[str, list[Row]] = field(default_factory=dict)

    def add(self, table: str, rows: Iterable[Row], **labels: Any) -> None:
        self.tables.setdefault(table, []).extend(
            {name: _plain(value) for name, value in (labels | row).items()} for row in rows
        )

    def select(self, table: str, **labels: Any) -> list[Row]:
        rows = self.tables.get(table, [])
        return [row for row in rows if all(row.get(name) == labels[name] for name in labels)]

    def save(self, path: Path) -> None:
        tables = {}
        for name, rows in self.tables.items():
            columns = dict.fromkeys(column for row in rows for column in row)
            tables[name] = {column: [row.get(column) for row in rows] for column in columns}
        write_json(path, *_FORMAT, {"about": self.about, "tables": tables})

    @classmethod
    def load(cls, path: Path | None = None) -> Self:
        """By default, the shipped tables."""
        saved = read_json(path or shipped("data", "evaluation.json"), *_FORMAT)
        tables = {
            name: [dict(zip(table, row, strict=True)) for row in zip(*table.values(), strict=True)]
            for name, table in saved["tables"].items()
        }
        return cls(saved["about"], tables)


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, float):
        return float(f"{value:.4g}") if np.isfinite(value) else None
    return value
