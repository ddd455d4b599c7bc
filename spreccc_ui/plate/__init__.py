"""The parts of the Plate page."""

from .designed import show_designed
from .screens import show_screens
from .subject import choose_subject

__all__ = ["choose_subject", "show_designed", "show_screens"]
