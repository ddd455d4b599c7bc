"""The sections of the Evaluation page."""

from collections.abc import Callable

from spreccc_core.evaluation import Evaluation
from spreccc_ui.evaluation.answer import show_answer
from spreccc_ui.evaluation.authors import show_authors
from spreccc_ui.evaluation.chemical import show_chemical
from spreccc_ui.evaluation.ideas import show_ideas
from spreccc_ui.evaluation.intervals import show_intervals
from spreccc_ui.evaluation.plates import show_plates
from spreccc_ui.evaluation.reliability import show_reliability
from spreccc_ui.evaluation.source import choose_tables
from spreccc_ui.evaluation.write_up import show_write_up

__all__ = ["choose_tables", "sections_of"]

Section = Callable[[Evaluation], None]

# A tab's title, the table without which it is left out, and what draws it.
_TABS: list[tuple[str, str, Section]] = [
    ("The answer", "comparison", show_answer),
    ("Probabilities", "chemicals", show_reliability),
    ("Intervals", "intervals", show_intervals),
    ("One chemical", "chemicals", show_chemical),
    ("Plates", "plates", show_plates),
    ("What helps without relatives", "comparison", show_ideas),
    ("The write-up's figures", "variants", show_write_up),
    ("Beside the authors", "variants", show_authors),
]


def sections_of(evaluation: Evaluation) -> dict[str, Section]:
    return {title: show for title, table, show in _TABS if evaluation.tables.get(table)}
