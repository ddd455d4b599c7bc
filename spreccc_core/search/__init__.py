"""Plain sequences to hits."""

from spreccc_core.search.mash import MashHits, MashIndex, MashSearch, significance_threshold
from spreccc_core.search.mash_program import MashProgram
from spreccc_core.search.targets import Targets

__all__ = [
    "MashHits",
    "MashIndex",
    "MashProgram",
    "MashSearch",
    "Targets",
    "significance_threshold",
]
