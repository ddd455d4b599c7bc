"""A plate as something to take away."""

from collections.abc import Callable
from dataclasses import dataclass

from spreccc_core.plates.plate import Plate

from .plate_file import plate_file, plate_json, read_plate
from .rockmaker import rockmaker_xml
from .sheet import bench_sheet
from .tables import plate_csv, plate_excel


@dataclass(frozen=True, slots=True)
class Format:
    label: str
    mime: str
    write: Callable[[Plate], bytes]


FORMATS = {
    ".html": Format("Bench sheet", "text/html", bench_sheet),
    ".csv": Format("CSV", "text/csv", plate_csv),
    ".xlsx": Format(
        "Excel", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", plate_excel
    ),
    ".xml": Format("Rock Maker XML", "application/xml", rockmaker_xml),
    ".plate": Format("Plate file", "application/octet-stream", plate_file),
}

__all__ = [
    "FORMATS",
    "Format",
    "bench_sheet",
    "plate_csv",
    "plate_excel",
    "plate_file",
    "plate_json",
    "read_plate",
    "rockmaker_xml",
]
