"""A construct's neighbours by alignment, chain by chain."""

from dataclasses import dataclass, field, replace

import numpy as np

from spreccc_core.arrays import Flags, Floats, Integers, run_starts
from spreccc_core.bank import SAMPLES, Bank
from spreccc_core.bank.samples import sample_from_sequence
from spreccc_core.models.interface import Neighbours
from spreccc_core.search import Alignment, AlignmentHits, Passenger, is_antibody, search
from spreccc_core.sequence import Construct

_SHORTEST_PARTNER = 30  # a peptide is more like a ligand than like a chain of a complex
_MOST_CHAINS = 30  # of a ribosome, the longest are searched


@dataclass(frozen=True, kw_only=True)
class AlignedNeighbours(Neighbours):
    """Each record with its best alignment: of the query's `chain` to the passenger `target`.

    `lacking` is the share of the query's chains that a record does not hold, and `extra` the share
    of its chains that the query does not. Ages count back from the day number `today`.
    """

    identity: Floats = field()
    coverage: Floats = field()
    target_coverage: Floats
    chain: Integers
    target: Integers
    antibody: Flags
    lacking: Floats
    extra: Floats
    today: int
    suggested_sample: str = SAMPLES[0]

    @property
    def closeness(self) -> Floats:
        """Identity, marked down where only a part of the query aligns."""
        return self.identity * np.sqrt(self.coverage)


def find_aligned(bank: Bank, construct: Construct, before: int | None = None) -> AlignedNeighbours:
    """Search among the records dated before the day number `before`, or among all."""
    chains, conditions = bank.passengers, bank.conditions
    visible = None if before is None else conditions.day < before
    eligible = None if visible is None else chains.held_by(visible)
    passengers = _distinct_passengers(construct)
    found = {number: search(bank.seeds, each, eligible) for number, each in passengers.items()}

    hits = [
        (number, target, alignment)
        for number, chain_hits in found.items()
        for target, alignment in zip(
            chain_hits.targets.tolist(), chain_hits.alignments, strict=True
        )
    ]
    chain, target = (np.array([hit[part] for hit in hits], dtype=int) for part in (0, 1))
    score, identity, span, target_span = _measures([hit[2] for hit in hits])
    antibodies = [number for number, each in passengers.items() if is_antibody(each)]
    antibody = np.isin(chain, antibodies)
    coverage = span / np.array([len(passengers[number]) for number in chain])

    holders = chains.holders(target)
    # A record that several chains find is described by the best, and an antibody says least.
    order = np.lexsort((-score[holders.hit], antibody[holders.hit], holders.rows))
    order = order[run_starts(holders.rows[order])]
    if visible is not None:
        order = order[visible[holders.rows[order]]]
    rows, hit = holders.rows[order], holders.hit[order]
    lacking, extra = _unshared_chains(bank, rows, passengers, found)

    neighbours = AlignedNeighbours(
        rows=rows,
        identity=identity[hit],
        coverage=coverage[hit],
        target_coverage=(target_span / chains.targets.lengths(target))[hit],
        chain=chain[hit],
        target=target[hit],
        antibody=antibody[hit],
        lacking=lacking,
        extra=extra,
        today=before or conditions.newest_day,
    )
    merit = neighbours.closeness * (1 - lacking / 2) * (1 - extra / 4)
    neighbours = neighbours.select(np.lexsort((-rows, -merit, neighbours.antibody)))
    sample = _suggested_sample(bank, construct, neighbours)
    return replace(neighbours, sample=sample, suggested_sample=sample)


def _distinct_passengers(construct: Construct) -> dict[int, str]:
    """By the number of the first chain that has each."""
    numbers: dict[str, int] = {}
    for number, chain in enumerate(construct.chains):
        numbers.setdefault(Passenger.of(chain.masked).sequence, number)
    longest = sorted(numbers, key=len, reverse=True)[:_MOST_CHAINS]
    return {numbers[sequence]: sequence for sequence in longest}


def _measures(alignments: list[Alignment]) -> Floats:
    rows = [
        (
            each.score,
            each.identity,
            each.query_end - each.query_start,
            each.target_end - each.target_start,
        )
        for each in alignments
    ]
    return np.array(rows, dtype=float).reshape(-1, 4).T


def _unshared_chains(
    bank: Bank, rows: Integers, passengers: dict[int, str], found: dict[int, AlignmentHits]
) -> tuple[Floats, Floats]:
    chains = bank.passengers
    targets, owner = chains.of_records(rows)
    held = {
        number: np.isin(targets, hits.related)
        for number, hits in found.items()
        if len(passengers[number]) >= _SHORTEST_PARTNER or len(hits.related)
    }
    lacking, matched = np.zeros(len(rows)), np.zeros(len(targets), dtype=bool)
    for flags in held.values():
        lacking += (np.bincount(owner, flags, len(rows)) == 0) / len(held)
        matched |= flags
    counted = matched | (chains.targets.lengths(targets) >= _SHORTEST_PARTNER)
    extra = np.bincount(owner, counted & ~matched, len(rows))
    return lacking, extra / np.maximum(np.bincount(owner, counted, len(rows)), 1)


def _suggested_sample(bank: Bank, construct: Construct, neighbours: AlignedNeighbours) -> str:
    """A vote: the sequence counts as one identical neighbour, or as several distant ones.

    Only neighbours that match end to end vote, or a soluble domain would follow its receptor.
    """
    whole = np.minimum(neighbours.coverage, neighbours.target_coverage) > 0.7
    weights = whole * ~neighbours.antibody * np.exp(3 * (neighbours.identity - 1))
    votes = np.bincount(bank.conditions.sample[neighbours.rows], weights, len(SAMPLES))
    votes = votes / max(1, votes.sum() / 3)
    votes[SAMPLES.index(sample_from_sequence([chain.sequence for chain in construct.chains]))] += 1
    return SAMPLES[0] if votes[0] > votes[1:].sum() else SAMPLES[1 + int(votes[1:].argmax())]
