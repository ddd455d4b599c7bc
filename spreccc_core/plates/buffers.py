"""Where a buffer works, and how two of its bottles blend."""

from collections.abc import Sequence
from itertools import accumulate

from spreccc_core.chemistry import Component, chemical
from spreccc_core.plates.stocks import buffer_series

_REACH = 1.0
_STRETCH = 1.001
_USEFUL_PH = (3.0, 11.0)


def buffer_range(name: str) -> list[tuple[float, float]]:
    """The spans of pH in which a chemical is used as a buffer; none if it has no pKa.

    >>> buffer_range("Tris"), buffer_range("sodium chloride")
    ([(7.0, 9.0)], [])
    """
    if phs := [stock.ph for stock in buffer_series(name) if stock.ph is not None]:
        return [(phs[0], phs[-1])]
    spans: list[tuple[float, float]] = []
    for pka in sorted(chemical(name).pkas):
        if _USEFUL_PH[0] <= pka <= _USEFUL_PH[1]:
            low, high = round(pka - _REACH, 1), round(pka + _REACH, 1)
            if spans and low <= spans[-1][1]:
                low = spans.pop()[0]
            spans.append((low, high))
    return spans


def can_hold(name: str, ph: float) -> bool:
    """Whether a pH is in the buffer's range, or so near that screens use it there."""
    return any(low - _STRETCH <= ph <= high + _STRETCH for low, high in buffer_range(name))


def self_titrating(components: Sequence[Component]) -> set[str]:
    """The names of a mono- and a dibasic phosphate together, whose amounts set the pH."""
    names = {part.name for part in components}
    acids = {name for name in names if name.endswith(" dihydrogen phosphate")}
    bases = {name for name in names if name.endswith(" hydrogen phosphate")}
    return acids | bases if acids and bases else set()


def bound_protons(name: str, ph: float) -> float:
    """The mean number of titratable protons on a molecule, which mixing conserves.

    A premix's members titrate independently, and are taken as equimolar.
    """
    substance = chemical(name)
    if substance.premix:
        return sum(1 / (1 + 10 ** (ph - pka)) for pka in substance.pkas)
    steps = (pka - ph for pka in sorted(substance.pkas, reverse=True))
    species = [10**exponent for exponent in accumulate(steps, initial=0.0)]
    return sum(protons * share for protons, share in enumerate(species)) / sum(species)


def acid_share(name: str, ph: float, low: float, high: float) -> float:
    """The share of the buffer to take from the bottle at pH `low`, with the rest at `high`.

    >>> round(acid_share("Tris", 7.57, 7.0, 8.5), 2)
    0.75
    """
    wanted, acid, base = (bound_protons(name, each) for each in (ph, low, high))
    return (wanted - base) / (acid - base)
