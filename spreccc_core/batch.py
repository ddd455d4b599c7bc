"""Predictions for many queries, streamed in order."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from spreccc_core.api import predict
from spreccc_core.bank import Bank
from spreccc_core.models import Model, Prediction, load_model
from spreccc_core.queries import Query
from spreccc_core.sequence import Refusal
from spreccc_core.workspace import Workspace

T = TypeVar("T")
_CHUNK = 20
_LEAST_FOR_WORKERS = 150  # fewer are done before the workers have opened the bank


def predict_each(
    queries: Sequence[Query],
    bank: Bank,
    summarise: Callable[[Prediction | Refusal], T],
    *,
    jobs: int = -1,
    **model_settings: Any,
) -> Iterator[T]:
    """Yield `summarise` of each query's result. `model_settings` are those of `load_model`."""
    model = load_model(bank, **model_settings)
    if bank.folder is None or len(queries) < _LEAST_FOR_WORKERS or jobs == 1:
        yield from _summaries(queries, model, summarise)
        return

    from joblib import Parallel, delayed, effective_n_jobs

    settings = tuple(model_settings.items())
    # Joblib runs ahead of a slow reader, so it is given only a window of the queries at a time.
    window = 10 * _CHUNK * effective_n_jobs(jobs)
    with Parallel(n_jobs=jobs) as parallel:
        for start in range(0, len(queries), window):
            tasks = (
                delayed(_in_worker)(
                    queries[first : first + _CHUNK], bank.folder, settings, summarise
                )
                for first in range(start, min(start + window, len(queries)), _CHUNK)
            )
            for summaries in parallel(tasks):
                yield from summaries


def _summaries(
    queries: Sequence[Query], model: Model, summarise: Callable[[Prediction | Refusal], T]
) -> Iterator[T]:
    for query in queries:
        yield summarise(query if isinstance(query, Refusal) else predict(query, model))


@cache
def _worker_model(build: Path, settings: tuple[tuple[str, Any], ...]) -> Model:
    return load_model(Workspace(build.parent).bank(), **dict(settings))


def _in_worker(
    queries: Sequence[Query],
    build: Path,
    settings: tuple[tuple[str, Any], ...],
    summarise: Callable[[Prediction | Refusal], T],
) -> list[T]:
    return list(_summaries(queries, _worker_model(build, settings), summarise))
