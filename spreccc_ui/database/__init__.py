"""The sections of the Database page."""

from spreccc_ui.database.contents import show_contents, show_search, show_source
from spreccc_ui.database.download import show_download
from spreccc_ui.database.own_records import show_own_records
from spreccc_ui.database.parser import show_parser

__all__ = [
    "show_contents",
    "show_download",
    "show_own_records",
    "show_parser",
    "show_search",
    "show_source",
]
