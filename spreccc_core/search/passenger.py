"""What is left of a chain for the alignment search, without its tags and fusion partners."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from spreccc_core.arrays import Integers
from spreccc_core.search.fusions import Partner, find_partners
from spreccc_core.search.targets import AMINO_ACIDS, UNKNOWN, alphabet, letters_of
from spreccc_core.sequence import Construct, ProteinChain, Span

_STANDARD = alphabet(AMINO_ACIDS) != UNKNOWN


@dataclass(frozen=True)
class Passenger:
    """`places` gives each residue's place in the chain.

    Residues are cut out, not masked, so that one alignment spans a partner inside a receptor.
    """

    sequence: str
    places: Integers
    partners: tuple[Partner, ...]

    @classmethod
    def of(cls, masked: str, *, with_partners: bool = False) -> Self:
        letters, partners = letters_of(masked), () if with_partners else find_partners(masked)
        keep = _STANDARD[letters]
        for partner in partners:
            keep[partner.start : partner.end] = False
        return cls(letters[keep].tobytes().decode(), np.flatnonzero(keep), partners)


def longest_passenger(construct: Construct) -> str:
    return max((Passenger.of(chain.masked).sequence for chain in construct.chains), key=len)


def set_aside(chain: ProteinChain) -> list[Span | Partner]:
    """A chain's tags and fusion partners, in order."""
    return sorted([*chain.spans, *find_partners(chain.masked)], key=lambda part: part.start)


def describe_set_aside(construct: Construct) -> list[str]:
    """Each stretch that searches ignore, such as "His tag, thrombin site (1-20)"."""
    described = []
    for number, chain in enumerate(construct.chains, 1):
        stretches: list[list[Span | Partner]] = []
        for part in set_aside(chain):
            last = stretches[-1][-1] if stretches else None
            if isinstance(part, Span) and isinstance(last, Span) and last.end == part.start:
                stretches[-1].append(part)
            else:
                stretches.append([part])
        where = f"chain {number}, " if len(construct.chains) > 1 else ""
        for parts in stretches:
            named = [part for part in parts if getattr(part, "kind", "") != "linker"] or parts
            names = ", ".join(dict.fromkeys(part.name for part in named))
            described.append(f"{names} ({where}{parts[0].start + 1}-{parts[-1].end})")
    return described
