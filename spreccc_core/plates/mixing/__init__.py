"""A well's components to the volumes of stocks and water that make it."""

from ._bench import Bench, default_volume
from ._volumes import Mixture, Unmixable, mix

__all__ = ["Bench", "Mixture", "Unmixable", "default_volume", "mix"]
