"""What a user wants to crystallize: one protein chain or several."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from spreccc_core.errors import InputError
from spreccc_core.sequence import properties
from spreccc_core.sequence.tags import Span, find_tags, mask_spans


@dataclass(frozen=True)
class ProteinChain:
    """A chain in upper case with its tags, and the stretches that searches ignore."""

    sequence: str
    spans: tuple[Span, ...]

    @classmethod
    def of(cls, sequence: str) -> Self:
        return cls(sequence, find_tags(sequence))

    @property
    def masked(self) -> str:
        return mask_spans(self.sequence, self.spans)


@dataclass(frozen=True)
class Construct:
    """A query. `notes` say, in plain words, whatever was changed in reading it."""

    name: str
    chains: tuple[ProteinChain, ...]
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, *sequences: str, name: str = "query") -> Self:
        """Build from sequences that are already clean. Nothing is checked."""
        return cls(name, tuple(map(ProteinChain.of, sequences)))

    @property
    def longest(self) -> ProteinChain:
        return max(self.chains, key=lambda chain: len(chain.sequence))

    @property
    def sequence(self) -> str:
        """The chains, tags included, joined by colons."""
        return ":".join(chain.sequence for chain in self.chains)

    @property
    def length(self) -> int:
        """Residues in all chains together."""
        return sum(len(chain.sequence) for chain in self.chains)

    @property
    def mass_da(self) -> float:
        """Average mass of one copy of every chain."""
        return sum(properties.mass_da(chain.sequence) for chain in self.chains)

    @property
    def pi(self) -> float:
        """Isoelectric point of one copy of every chain."""
        return properties.isoelectric_point([chain.sequence for chain in self.chains])

    def describe(self) -> str:
        chains = f" in {len(self.chains)} chains" if len(self.chains) > 1 else ""
        return f"{self.length:,} residues{chains}, {self.mass_da / 1000:.1f} kDa, pI {self.pi:.1f}"


def as_complex(constructs: Iterable[Construct]) -> Construct:
    """One query that holds the chains of all."""
    parts = list(constructs)
    if not parts:
        raise InputError("A complex needs at least one sequence.")
    if len(parts) == 1:
        return parts[0]
    return Construct(
        " + ".join(part.name for part in parts),
        tuple(chain for part in parts for chain in part.chains),
        tuple(f"{part.name}: {note}" for part in parts for note in part.notes),
    )
