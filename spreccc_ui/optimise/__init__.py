"""The parts of the Optimise page."""

from spreccc_ui.optimise.grid import show_grid
from spreccc_ui.optimise.hit import choose_hit

__all__ = ["choose_hit", "show_grid"]
