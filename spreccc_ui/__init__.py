"""Widgets, figures and the launcher that the pages share."""
