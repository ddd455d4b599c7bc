"""The shipped screens, and a lab's own."""

from .screen import Screen, ScreenWell, shipped_screens

__all__ = ["Screen", "ScreenWell", "shipped_screens"]
