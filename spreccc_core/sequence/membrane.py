"""Transmembrane helices, by hydropathy."""

import numpy as np

_WINDOW = 19
_LEAST_SPACING = 21

# Apparent free energy of insertion by the translocon, kcal/mol, after Hessa et al. (2005).
_INSERTION_COST = {
    "I": -0.60, "L": -0.55, "F": -0.32, "V": -0.31, "C": -0.13, "M": -0.10, "A": 0.11,
    "W": 0.30, "T": 0.52, "Y": 0.68, "G": 0.74, "S": 0.84, "N": 2.05, "H": 2.06,
    "P": 2.23, "Q": 2.36, "R": 2.58, "E": 2.68, "K": 2.71, "D": 3.49,
}  # fmt: skip
_COSTS = np.full(256, 150)
_COSTS[[ord(letter) for letter in _INSERTION_COST]] = [
    round(100 * cost) for cost in _INSERTION_COST.values()
]
_HELIX = 800


def membrane_helices(sequence: str) -> tuple[tuple[int, int], ...]:
    letters = np.frombuffer(sequence.upper().encode("ascii", "replace"), np.uint8)
    totals = np.concatenate(([0], _COSTS[letters].cumsum()))
    costs = totals[_WINDOW:] - totals[:-_WINDOW]
    starts: list[int] = []
    for start in np.flatnonzero(costs <= _HELIX).tolist():
        if not starts or start - starts[-1] >= _LEAST_SPACING:
            starts.append(start)
    return tuple((start, start + _WINDOW) for start in starts)


def is_membrane_protein(sequence: str) -> bool:
    return len(membrane_helices(sequence)) >= 3
