"""The query among its relatives, near and far."""

from dataclasses import dataclass

import numpy as np

from spreccc_core.arrays import Floats, Integers
from spreccc_core.bank import Bank
from spreccc_core.search import search
from spreccc_core.search.graph import layout, similarities, spectral_clusters

MOST_MEMBERS = 100


@dataclass(frozen=True)
class Family:
    """Member 0 is the query; the others are distinct sequences, out of `relatives` in all.

    `rows` are each member's records, the newest first.
    """

    rows: list[Integers]
    to_query: Floats
    points: Floats
    clusters: Integers
    relatives: int

    def rows_of(self, cluster: int) -> Integers:
        return np.unique(
            np.concatenate([self.rows[m] for m in np.flatnonzero(self.clusters == cluster)])
        )


def family_of(bank: Bank, passenger: str, most: int = MOST_MEMBERS) -> Family | None:
    """None if there are under two relatives. Of many, an even spread from closest to furthest."""
    related = search(bank.seeds, passenger).related
    if len(related) < 2:
        return None
    members = related[np.linspace(0, len(related) - 1, min(most, len(related))).astype(int)]
    similarity = similarities([passenger, *(bank.passengers.targets[m] for m in members)])
    holders = bank.passengers.holders(members)
    rows = [holders.rows[holders.hit == member][::-1] for member in range(-1, len(members))]
    return Family(
        rows, similarity[0], layout(similarity), spectral_clusters(similarity), len(related)
    )
