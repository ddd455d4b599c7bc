"""Stretches so repetitive that unrelated proteins share them by chance."""

import re
from collections import Counter
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

_TWO_LETTER_WINDOW = 10
_THREE_LETTER_WINDOW = 20
_LONGEST_PERIOD = 6  # The heptads of a coiled coil are left alone.
_LEAST_REPEAT_LENGTH = 12
_LEAST_COPIES = 3

_RUN = re.compile(b"\x01+")
_COLLAGEN = re.compile(r".{0,3}(?:G(?:P.|.[POX])){3,}.{0,3}")
_LETTER_BITS = np.zeros(256, np.uint32)
_LETTER_BITS[ord("A") : ord("Z") + 1] = 1 << np.arange(26)
# An unknown residue could be anything, so it counts as many letters.
_LETTER_BITS[ord("X")] = (1 << 26) - 1


def low_complexity(sequence: str) -> Iterator[tuple[int, int]]:
    """Yield stretches of very few letters, and short tandem repeats. They may overlap.

    Collagen's Gly-Pro-Y repeat is a fold in its own right and is not reported.
    """
    codes = np.frombuffer(sequence.encode("ascii", "replace"), np.uint8)
    for start, end in (*_few_letters(codes), *_tandem_repeats(codes)):
        stretch = sequence[start:end]
        if "X" in stretch or _COLLAGEN.fullmatch(stretch):
            continue
        # A window takes in a flanking residue or two that are no part of the run.
        strays = "".join(letter for letter, count in Counter(stretch).items() if count == 1)
        yield end - len(stretch.lstrip(strays)), start + len(stretch.rstrip(strays))


def _few_letters(codes: NDArray[np.uint8]) -> Iterator[tuple[int, int]]:
    in_one = _LETTER_BITS.take(codes)
    in_two = in_one[:-1] | in_one[1:]
    in_four = in_two[:-2] | in_two[2:]
    in_ten = in_four[:-6] | in_four[4:-2] | in_two[8:]
    letters = np.bitwise_count(in_ten)
    if letters.min(initial=26) > 3:
        return
    yield from _windows(letters <= 2, _TWO_LETTER_WINDOW)
    yield from _windows(np.bitwise_count(in_ten[:-10] | in_ten[10:]) <= 3, _THREE_LETTER_WINDOW)


def _tandem_repeats(codes: NDArray[np.uint8]) -> Iterator[tuple[int, int]]:
    # Periods 1 and 2 are runs of two letters.
    for period in range(3, _LONGEST_PERIOD + 1):
        repeated = (codes[period:] == codes[:-period]).tobytes()
        least = max(_LEAST_REPEAT_LENGTH, _LEAST_COPIES * period) - period
        if b"\x01" * least in repeated:
            for run in _RUN.finditer(repeated):
                if run.end() - run.start() >= least:
                    yield run.start(), run.end() + period


def _windows(passed: NDArray[np.bool_], width: int) -> Iterator[tuple[int, int]]:
    for run in _RUN.finditer(passed.tobytes()):
        yield run.start(), run.end() + width - 1
