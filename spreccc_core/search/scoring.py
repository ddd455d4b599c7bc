"""BLOSUM62 with BLAST's gap costs, and the Karlin-Altschul statistics that go with them."""

from functools import cache

import numpy as np
import pyopal

from spreccc_core.arrays import Floats, Integers
from spreccc_core.search.targets import AMINO_ACIDS, letters_of

MAX_E_VALUE = 1e-3
_LAMBDA, _K, _UNGAPPED_LAMBDA = 0.267, 0.041, 0.3176


@cache
def aligner() -> pyopal.Aligner:
    return pyopal.Aligner("BLOSUM62", gap_open=12, gap_extend=1)  # a gap of n costs 11 + n


@cache
def letter_scores() -> Integers:
    """Scores by pair of ASCII codes. Anything but an amino acid ends a stretch."""
    matrix = aligner().scoring_matrix
    table = np.full((256, 256), -1000, dtype=np.int16)
    codes = letters_of(AMINO_ACIDS)
    table[np.ix_(codes, codes)] = [[matrix[a, b] for b in AMINO_ACIDS] for a in AMINO_ACIDS]
    return table


def least_significant_score(query_length: int, residues: int) -> float:
    """The score that chance reaches in `MAX_E_VALUE` searches of this size."""
    return float(np.log(_K * query_length * residues / MAX_E_VALUE) / _LAMBDA)


def composition_discount(ours: Floats, theirs: Floats) -> Floats:
    """How much of each score to believe, given the aligned stretches' residue frequencies.

    Two stretches that are both rich in, say, leucine score well unrelated. This is the ratio of
    their lambda to the standard one (Schaffer et al., Nucleic Acids Res. 29:2994, 2001).
    """
    codes = letters_of(AMINO_ACIDS)
    matrix = letter_scores()[np.ix_(codes, codes)]
    ratios = np.linspace(0.05, 1, 20)
    growth = np.exp(_UNGAPPED_LAMBDA * ratios[:, None, None] * matrix)
    # Lambda is where the expected growth, which first falls, returns to 1.
    return (((ours @ growth) * theirs).sum(axis=2) <= 1).mean(axis=0)
