"""Plain sequences to hits."""

from spreccc_core.search.alignment import LONGEST_TRACED, Alignment, AlignmentHits, align, search
from spreccc_core.search.antibodies import is_antibody
from spreccc_core.search.cleavage import cleaved
from spreccc_core.search.fusions import Partner
from spreccc_core.search.mash import MashHits, MashIndex, MashSearch, significance_threshold
from spreccc_core.search.mash_program import MashProgram
from spreccc_core.search.passenger import (
    Passenger,
    describe_set_aside,
    longest_passenger,
    set_aside,
)
from spreccc_core.search.seeds import SeedIndex
from spreccc_core.search.targets import Targets

__all__ = [
    "LONGEST_TRACED",
    "Alignment",
    "AlignmentHits",
    "MashHits",
    "MashIndex",
    "MashProgram",
    "MashSearch",
    "Partner",
    "Passenger",
    "SeedIndex",
    "Targets",
    "align",
    "cleaved",
    "describe_set_aside",
    "is_antibody",
    "longest_passenger",
    "search",
    "set_aside",
    "significance_threshold",
]
