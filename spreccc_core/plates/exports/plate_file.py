"""A plate as JSON: the summary that scripts read, and the whole plate to open again."""

import json
from dataclasses import asdict, is_dataclass
from pathlib import Path
from types import UnionType
from typing import Any, Literal, get_args, get_origin, get_type_hints

from spreccc_core.chemistry import chemical
from spreccc_core.errors import InputError
from spreccc_core.plates.plate import Plate, well_names
from spreccc_core.storage import Json, check_stamp

KIND, VERSION = "plate", 1
MAX_PLATE_BYTES = 5_000_000
_LARGEST_NUMBER = 1e9


def plate_json(plate: Plate) -> Json:
    return {
        "volume_ul": plate.volume_ul,
        "wells": [
            {
                "well": well.name,
                "components": [component.to_json() for component in well.components],
                "pipette": [
                    {
                        "stock": portion.stock.label,
                        "name": portion.stock.name,
                        "strength": portion.stock.strength,
                        "unit": portion.stock.unit,
                        "ph": portion.stock.ph,
                        "ul": portion.ul,
                    }
                    for portion in well.pipette
                ],
                "water_ul": well.water_ul,
            }
            for well in plate.wells
        ],
    } | ({"add_by_hand": list(plate.by_hand)} if plate.by_hand else {})


def plate_file(plate: Plate) -> bytes:
    return json.dumps({"kind": KIND, "version": VERSION, "payload": asdict(plate)}).encode() + b"\n"


def read_plate(content: bytes, name: str) -> Plate:
    """Open what `plate_file` wrote. It may have been edited since, so every field is checked."""
    if len(content) > MAX_PLATE_BYTES:
        raise InputError(f"{name} is over {MAX_PLATE_BYTES // 10**6} MB, so it is no plate file.")
    try:
        document = json.loads(content)
        if not isinstance(document, dict) or document.get("kind") != KIND:
            raise ValueError("no stamp")
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} is not a plate file. Open one that ends in .plate.") from error
    check_stamp(Path(name), document, KIND, VERSION)
    try:
        plate: Plate = _typed(document["payload"], Plate)
        _check(plate)
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(f"The plate file {name} is damaged. Save the plate again.") from error
    return plate


def _typed(value: Any, kind: Any) -> Any:
    """Rebuild the dataclass, tuple or plain value that the annotation `kind` calls for."""
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is UnionType:
        return None if value is None else _typed(value, arguments[0])
    if origin is tuple and isinstance(value, list):
        return tuple(_typed(item, arguments[0]) for item in value)
    if isinstance(kind, type) and is_dataclass(kind) and isinstance(value, dict):
        hints = get_type_hints(kind)
        return kind(**{name: _typed(item, hints[name]) for name, item in value.items()})
    if kind is float and type(value) in (int, float) and abs(value) < _LARGEST_NUMBER:
        return float(value)
    if kind is str and isinstance(value, str):
        return value.encode(errors="replace").decode()  # JSON can hold half a character
    if (origin is Literal and value in arguments) or type(value) is kind in (int, bool):
        return value
    raise TypeError(kind)


def _check(plate: Plate) -> None:
    names = [well.name for well in plate.wells]
    if not names or len(set(names)) < len(names) or not set(names) <= set(well_names(96)):
        raise ValueError("wells")
    positive = [plate.volume_ul, *asdict(plate.drops).values()]
    for well in plate.wells:
        positive += [n for portion in well.pipette for n in (portion.ul, portion.stock.strength)]
        for name in [c.name for c in well.components] + [p.stock.name for p in well.pipette]:
            chemical(name)
        if well.water_ul < 0 or any((part.amount or 0) < 0 for part in well.components):
            raise ValueError("a negative amount")
    if min(positive) <= 0:
        raise ValueError("a volume or strength of nothing")
