"""SPreCC as written up by Nickols, Tang, Guerra, Ganesh and Lu (2022)."""

from spreccc_core.models.published.model import PublishedModel
from spreccc_core.models.published.parameters import (
    VARIANTS,
    Parameters,
    load_variants,
    save_variants,
)
from spreccc_core.models.published.training import train_variants

__all__ = [
    "VARIANTS",
    "Parameters",
    "PublishedModel",
    "load_variants",
    "save_variants",
    "train_variants",
]
