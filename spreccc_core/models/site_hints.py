"""A construct's likely metal sites, each with how often such a hint came true."""

from dataclasses import dataclass

from spreccc_core.search import set_aside
from spreccc_core.sequence import Construct
from spreccc_core.sequence.metal_sites import MetalSite, metal_sites


@dataclass(frozen=True)
class SiteFigures:
    """Of `queries` later entries with the motif, the share whose reservoir held its metal."""

    queries: int
    period: str
    precision: float
    usual: float

    def __str__(self) -> str:
        return (
            f"of {self.queries:,} proteins of {self.period} with this motif, "
            f"{self.precision:.0%} had that metal in the reservoir, against {self.usual:.0%} of all"
        ) + ("" if self.precision > 1.5 * self.usual else ", so it is no reason to add the metal")


def sites_of(construct: Construct) -> list[tuple[int, MetalSite]]:
    """With the number of their chain. Tags and fusion partners are passed over."""
    found = []
    for number, chain in enumerate(construct.chains):
        letters = list(chain.sequence)
        for part in set_aside(chain):
            letters[part.start : part.end] = "X" * (part.end - part.start)
        found += [(number, site) for site in metal_sites("".join(letters))]
    return found
