"""A plate on the page: its map, wells, stocks and files."""

from spreccc_ui.plate_view.saved import show_saved_plates
from spreccc_ui.plate_view.view import show_plate

__all__ = ["show_plate", "show_saved_plates"]
