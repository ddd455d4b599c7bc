"""A plate designed for one prediction."""

from .layout import design_plate
from .samples import CUBIC_PHASE, sample_of, without_sequence
from .wishes import Wishes, read_sample_buffer, split_names

__all__ = [
    "CUBIC_PHASE",
    "Wishes",
    "design_plate",
    "read_sample_buffer",
    "sample_of",
    "split_names",
    "without_sequence",
]
