"""The table of the published method's variants, counted as the write-up counts."""

from collections.abc import Iterable

from spreccc_core.chemistry import find_chemical
from spreccc_core.evaluation import Evaluation
from spreccc_core.evaluation.tables import Row
from spreccc_core.models.published.parameters import TECHNIQUE
from spreccc_ui.evaluation.charts import known


def single_sizes(evaluation: Evaluation) -> set[str]:
    """PEG 3350 and its like, which the write-up merges into one chemical of any size."""
    names = evaluation.about["chemicals"]
    return {name for name in names if (found := find_chemical(name)) and found.polymer}


def merged_rows(evaluation: Evaluation, table: str, **labels: object) -> list[Row]:
    left_out = single_sizes(evaluation)
    return [row for row in evaluation.select(table, **labels) if row["variable"] not in left_out]


def chemicals_of(rows: Iterable[Row]) -> list[Row]:
    """The rows of chemicals that some query used."""
    return [row for row in rows if row.get("uses") and row["variable"] != TECHNIQUE]


def mean_of(rows: Iterable[Row], column: str) -> float | None:
    values = [row[column] for row in known(rows, column)]
    return sum(values) / len(values) if values else None


def weighted_by_use(rows: Iterable[Row], column: str) -> float | None:
    rows = known(rows, column, "uses")
    uses = sum(row["uses"] for row in rows)
    return sum(row[column] * row["uses"] for row in rows) / uses if uses else None
