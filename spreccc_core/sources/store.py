"""Entries on disk, without loss, as versioned Parquet."""

import json
from collections.abc import Iterable
from dataclasses import fields
from itertools import accumulate, islice
from pathlib import Path
from typing import TYPE_CHECKING

from spreccc_core.resources import shipped
from spreccc_core.sources.entry import Chain, Entry
from spreccc_core.storage import check_stamp, replacing, unreadable

if TYPE_CHECKING:
    import pyarrow as pa

_KIND, _VERSION = "entries", 1
_STAMP_KEY = b"spreccc"


def _schema() -> "pa.Schema":
    import pyarrow as pa

    chain = pa.struct([(field.name, pa.string()) for field in fields(Chain)])
    types = {
        "chains": pa.list_(chain),
        "ph": pa.float64(),
        "temp_k": pa.float64(),
        "resolution": pa.float64(),
        "deposited": pa.date32(),
        "released": pa.date32(),
        "own": pa.bool_(),
    }
    return pa.schema(
        [(field.name, types.get(field.name, pa.string())) for field in fields(Entry)],
        metadata={_STAMP_KEY: json.dumps({"kind": _KIND, "version": _VERSION})},
    )


def write_entries(entries: Iterable[Entry], path: Path) -> None:
    """Replace `path` atomically with `entries`, in their order."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    entries = list(entries)
    schema = _schema()
    chains = [chain for entry in entries for chain in entry.chains]
    columns = {name: [getattr(entry, name) for entry in entries] for name in schema.names}
    columns["chains"] = pa.ListArray.from_arrays(
        pa.array([0, *accumulate(len(entry.chains) for entry in entries)], pa.int32()),
        pa.StructArray.from_arrays(
            [pa.array([getattr(c, f.name) for c in chains], pa.string()) for f in fields(Chain)],
            names=[field.name for field in fields(Chain)],
        ),
    )
    table = pa.table(columns, schema=schema)
    with replacing(path) as temporary:
        pq.write_table(table, temporary, compression="zstd", write_page_checksum=True)


def load_entries(path: Path) -> list[Entry]:
    """Read what `write_entries` wrote. A damaged or newer file raises `BankError`."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with path.open("rb") as stream:
            file = pq.ParquetFile(stream, page_checksum_verification=True)
            stamp = (file.schema_arrow.metadata or {}).get(_STAMP_KEY, b"null")
            check_stamp(path, json.loads(stamp), _KIND, _VERSION)
            table = file.read()
        lists = table["chains"].combine_chunks()
        chains = map(Chain, *(column.to_pylist() for column in lists.flatten().flatten()))
        grouped = [tuple(islice(chains, count)) for count in lists.value_lengths().to_pylist()]
        columns = [
            grouped if field.name == "chains" else table[field.name].to_pylist()
            for field in fields(Entry)
        ]
    except (OSError, ValueError, KeyError, pa.ArrowException) as error:
        raise unreadable(path, _KIND, error) from error
    return list(map(Entry, *columns))


def is_entries_file(path: Path) -> bool:
    """Whether `path` is a Parquet file that bears the stamp of `write_entries`."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        return _STAMP_KEY in (pq.read_schema(path).metadata or {})
    except (OSError, pa.ArrowException):
        return False


def starter_entries() -> list[Entry]:
    """The few real PDB entries that ship with the package."""
    return load_entries(shipped("data", "starter.parquet"))
