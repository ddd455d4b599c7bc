"""A screen from a file of any kind."""

import zipfile
from contextlib import suppress
from pathlib import Path

from spreccc_core.errors import InputError

from .rockmaker import read_rockmaker
from .screen import MAX_SCREEN_WELLS, Screen
from .tables import read_table

MAX_SCREEN_BYTES = 10_000_000
SCREEN_ENDINGS = ("xml", "csv", "tsv", "txt", "xlsx", "xlsm")


def read_screen(path: Path) -> Screen:
    """Read Rock Maker XML, CSV or Excel, naming the screen after the file.

    A well is read whole or not at all: part of a recipe would be ranked, and mixed, as another.
    """
    try:
        if _unpacked_size(path) > MAX_SCREEN_BYTES:
            raise InputError(
                f"{path.name} holds over {MAX_SCREEN_BYTES // 10**6} MB. "
                f"Save one screen a file, of up to {MAX_SCREEN_WELLS:,} wells."
            )
        wells, left_out = (read_rockmaker if path.suffix.lower() == ".xml" else read_table)(path)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror or error}.") from error
    if not wells:
        first = f" The first fault is {left_out[0]}." if left_out else " It lists none."
        raise InputError(f"No well of {path.name} can be read.{first}")
    name = path.stem.replace("_", " ")
    return Screen(name, tuple(wells), f"Imported from {path.name}", tuple(left_out))


def _unpacked_size(path: Path) -> int:
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as workbook:
        return sum(member.file_size for member in workbook.infolist())
    return path.stat().st_size
