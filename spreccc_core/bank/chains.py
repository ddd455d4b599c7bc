"""Which records hold which distinct sequences."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import Self

import numpy as np
import pyarrow as pa

from spreccc_core.arrays import Flags, Integers, offsets_of, spans
from spreccc_core.search import Targets
from spreccc_core.sequence import mask


@dataclass(frozen=True)
class Holders:
    """Records that hold searched sequences: `hit` points back into the search's result."""

    rows: Integers
    hit: Integers
    longest: Flags


@dataclass(frozen=True)
class Chains:
    """The distinct masked sequences, and each chain's `target` among them, split by record."""

    targets: Targets
    target: Integers
    offsets: Integers

    @classmethod
    def of(cls, table: pa.Table) -> Self:
        chains = table["chains"].combine_chunks()
        masked = cache(mask)
        numbers: dict[str, int] = {}
        target = [
            numbers.setdefault(masked(sequence), len(numbers))
            for sequence in chains.flatten().to_pylist()
        ]
        offsets = offsets_of(chains.value_lengths().to_numpy())
        return cls(Targets.of(list(numbers)), np.array(target, dtype=np.int32), offsets)

    @cached_property
    def longest(self) -> Integers:
        """The target of each record's longest chain."""
        return self.target[self.offsets[:-1]]

    def holders(self, targets: Integers) -> Holders:
        order, row, bounds = self._by_target
        places, hit = spans(bounds[targets], bounds[targets + 1])
        return Holders(row[places], hit, order[places] == self.offsets[row[places]])

    @cached_property
    def _by_target(self) -> tuple[Integers, Integers, Integers]:
        order = np.argsort(self.target, kind="stable")
        row = np.repeat(np.arange(len(self.offsets) - 1), np.diff(self.offsets))
        return order, row[order], offsets_of(np.bincount(self.target, minlength=len(self.targets)))
