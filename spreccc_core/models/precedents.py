"""A prediction's neighbours for showing: with both searches' scores, and grouped by recipe."""

from dataclasses import dataclass, replace

import numpy as np

from spreccc_core.arrays import Integers
from spreccc_core.models.calibrated import AlignedNeighbours
from spreccc_core.models.interface import Neighbours, Prediction
from spreccc_core.search import LONGEST_TRACED, Alignment, Passenger, align


@dataclass(frozen=True)
class Match:
    """The alignment of one of the query's chains, less its tags, to a neighbour's."""

    chain: int
    query: Passenger
    target: str
    alignment: Alignment

    @property
    def span(self) -> tuple[int, int]:
        """Where it lies in the chain as it was pasted; 0-based and half open."""
        first, last = self.alignment.query_start, self.alignment.query_end - 1
        return int(self.query.places[first]), int(self.query.places[last]) + 1


def matches(prediction: Prediction, places: Integers) -> list[Match]:
    """For the neighbours at `places`. Mash compares the longest chains, fusion partners and all."""
    found, bank, construct = prediction.neighbours, prediction.bank, prediction.construct
    aligned = isinstance(found, AlignedNeighbours)
    if isinstance(found, AlignedNeighbours):
        chains, targets = found.chain[places], found.target[places]
    else:
        chains = np.full(len(places), construct.chains.index(construct.longest))
        targets = bank.chains.longest[found.rows[places]]

    by_pair = {}
    for chain in np.unique(chains).tolist():
        query = Passenger.of(construct.chains[chain].masked, with_partners=not aligned)
        distinct = np.unique(targets[chains == chain]).tolist()
        sequences = [
            bank.passengers.targets[target]
            if aligned
            else Passenger.of(bank.chains.targets[target], with_partners=True).sequence[
                :LONGEST_TRACED
            ]
            for target in distinct
        ]
        for target, sequence, alignment in zip(
            distinct, sequences, align(query.sequence, sequences), strict=True
        ):
            by_pair[chain, target] = Match(chain, query, sequence, alignment)
    return [by_pair[pair] for pair in zip(chains.tolist(), targets.tolist(), strict=True)]


def fully_scored(prediction: Prediction) -> Neighbours:
    """The neighbours, with the scores added that the model's own search does not give."""
    found, bank = prediction.neighbours, prediction.bank
    if found.identity is None:
        every = matches(prediction, np.arange(len(found)))
        spans = [
            (m.alignment.query_end - m.alignment.query_start) / len(m.query.sequence) for m in every
        ]
        identity = np.array([match.alignment.identity for match in every])
        found = replace(found, identity=identity, coverage=np.array(spans))
    if found.mash_similarity is None:
        similarity, p_value = np.zeros(len(found)), np.ones(len(found))
        if len(found):
            hits = bank.mash.search(prediction.construct.longest.masked, 1.0)
            targets = bank.chains.longest[found.rows]
            shares = np.isin(targets, hits.targets)
            hit = hits.targets.searchsorted(targets[shares])
            similarity[shares], p_value[shares] = 1 - hits.distance[hit], hits.p_value[hit]
        found = replace(found, mash_similarity=similarity, mash_p=p_value)
    return found


def identical_recipes(prediction: Prediction) -> list[Integers]:
    """Places among the neighbours, grouped by chemicals, amounts and pH; the best group first.

    Records without chemistry, and the lab's own, stand alone.
    """
    rows, conditions = prediction.neighbours.rows, prediction.bank.conditions
    alone = ~conditions.has_chemistry[rows] | np.array(
        prediction.bank.column("own", rows), dtype=bool
    )
    groups: dict[tuple[int, int], list[int]] = {}
    for place, key in enumerate(conditions.mixture[rows].tolist()):
        groups.setdefault((key, place if alone[place] else -1), []).append(place)
    return [np.array(places) for places in groups.values()]
