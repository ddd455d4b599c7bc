"""Training queries: the bank's recent records, each searched against earlier ones only."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from spreccc_core.arrays import Floats, Integers, offsets_of
from spreccc_core.bank import Background, Bank, Outcomes
from spreccc_core.bank.backgrounds import make_backgrounds
from spreccc_core.bank.conditions import UNDATED
from spreccc_core.models.calibrated.features import neighbour_features, vote_shares
from spreccc_core.models.calibrated.neighbours import AlignedNeighbours, find_aligned
from spreccc_core.parallel import map_threads
from spreccc_core.progress import Progress, tracked
from spreccc_core.sequence import Construct

WINDOW_DAYS = 730  # a user's bank is behind their experiment by a year or so
WINDOWS = 2
MOST_QUERIES = 12_000  # a window


@dataclass(frozen=True)
class Examples:
    """Queries, and their neighbours' features and rows, split by `offsets`."""

    rows: Integers
    backgrounds: list[Background]
    neighbours: list[AlignedNeighbours]
    offsets: Integers
    neighbour_rows: Integers
    features: Floats
    shares: Floats
    outcomes: Outcomes  # of the whole bank

    @property
    def owner(self) -> Integers:
        """The query that each neighbour belongs to."""
        return np.repeat(np.arange(len(self.rows)), np.diff(self.offsets))


def collect_examples(bank: Bank, seed: int, progress: Progress) -> Examples | None:
    """None if the records' dates do not allow any query a past."""
    rows, backgrounds, neighbours, features = [], [], [], []
    for start, queries in _windows(bank, seed):
        then = make_backgrounds(
            bank.table, bank.conditions, bank.passengers.longest, bank.background.variables, start
        )
        constructs = [tuple(chains) for chains in bank.column("chains", queries)]
        distinct = list(dict.fromkeys(constructs))

        def look_back(
            chains: tuple[str, ...], start: int = start
        ) -> tuple[AlignedNeighbours, Floats]:
            found = find_aligned(bank, Construct.of(*chains), start)
            return found, neighbour_features(bank, found, bank.outcomes(found.rows))

        stage = f"Searching the years before {np.datetime64(start, 'D')}"
        results = tracked(map_threads(look_back, distinct), stage, len(distinct), progress)
        found = dict(zip(distinct, results, strict=True))
        rows.append(queries)
        neighbours += [found[chains][0] for chains in constructs]
        features += [found[chains][1] for chains in constructs]
        backgrounds += [then[found[chains][0].sample] for chains in constructs]
    if not rows:
        return None
    return Examples(
        np.concatenate(rows),
        backgrounds,
        neighbours,
        offsets_of([len(found) for found in neighbours]),
        np.concatenate([found.rows for found in neighbours]),
        np.concatenate(features),
        np.concatenate([vote_shares(bank, found) for found in neighbours]),
        bank.outcomes(),
    )


def _windows(bank: Bank, seed: int) -> Iterator[tuple[int, Integers]]:
    day, rng = bank.conditions.day, np.random.default_rng(seed)
    end = UNDATED
    for number in range(1, WINDOWS + 1):
        start = bank.conditions.newest_day - number * WINDOW_DAYS
        queries = np.flatnonzero((day >= start) & (day < end))
        if len(queries) and (day < start).any():
            yield start, np.sort(rng.permutation(queries)[:MOST_QUERIES])
        end = start
