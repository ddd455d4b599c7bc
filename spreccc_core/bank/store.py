"""A bank on disk.

Each build goes into a new folder, and one atomic write of a pointer file makes it current. So a
kill or a full disk leaves the old bank whole, and readers never see half of a new one.
"""

import os
import re
import shutil
import uuid
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import asdict
from datetime import date
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from spreccc_core.bank.backgrounds import load_backgrounds, save_backgrounds
from spreccc_core.bank.bank import Bank, Provenance
from spreccc_core.bank.chains import Chains
from spreccc_core.bank.curation import Funnel
from spreccc_core.errors import BankError
from spreccc_core.locking import locked
from spreccc_core.search import MashIndex, SeedIndex, Targets
from spreccc_core.sources import Entry, load_entries, write_entries
from spreccc_core.storage import read_json, write_json

_FORMAT = ("bank", 1)
_POINTER = "spreccc-bank.json"
_CHAIN_PARTS = ("letters", "bounds", "targets", "offsets")
_BUILD = re.compile("spreccc-bank-[0-9a-f]{32}")


class BankStore:
    """The bank in `folder`. Only names that start with `spreccc-` are ever written or removed."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def exists(self) -> bool:
        return (self.folder / _POINTER).exists()

    def current(self) -> Path:
        """The folder of the current build; it changes with every rebuild."""
        with self._reading():
            return self._build_folder(self._pointer())

    def provenance(self) -> Provenance:
        with self._reading():
            return _provenance(self._pointer())

    def entries(self) -> list[Entry]:
        """What the bank was built from, but for the lab's own records."""
        with self._reading():
            return load_entries(self.current() / "entries.parquet")

    def open(self) -> Bank:
        with self._reading():
            while True:
                pointer = self._pointer()
                try:
                    return _load(self._build_folder(pointer), pointer)
                except (OSError, BankError):
                    if self._pointer() == pointer:  # else a rebuild removed it while we read
                        raise

    def writing(self) -> AbstractContextManager[None]:
        """Be the only writer, waiting for any other to finish."""
        return locked(self.folder / _POINTER)

    def replace(self, bank: Bank, entries: Sequence[Entry], keep: Sequence[Path] = ()) -> None:
        """Make `bank` current, with copies of the files in `keep`. Call inside `writing`."""
        build = self.folder / f"spreccc-bank-{uuid.uuid4().hex}"
        build.mkdir()
        try:
            _save(bank, build)
            write_entries(entries, build / "entries.parquet")
            for path in keep:
                shutil.copy(path, build)
            for path in build.iterdir():
                with path.open("r+b") as file:
                    os.fsync(file.fileno())
        except BaseException:
            shutil.rmtree(build, ignore_errors=True)
            raise
        origin = bank.provenance
        dates = {"built": str(origin.built), "before": origin.before and str(origin.before)}
        pointer = {
            "build": build.name,
            "provenance": asdict(origin) | dates,
            "funnel": asdict(bank.funnel),
        }
        write_json(self.folder / _POINTER, *_FORMAT, pointer)
        for old in self.folder.iterdir():
            if _BUILD.fullmatch(old.name) and old != build:
                # Windows keeps a file that a running app has mapped; the next build retries.
                shutil.rmtree(old, ignore_errors=True)

    def _pointer(self) -> dict[str, Any]:
        return read_json(self.folder / _POINTER, *_FORMAT)

    def _build_folder(self, pointer: dict[str, Any]) -> Path:
        if not _BUILD.fullmatch(pointer["build"]):
            raise ValueError("it names no build")
        return self.folder / pointer["build"]

    @contextmanager
    def _reading(self) -> Iterator[None]:
        if not self.exists():
            raise BankError(
                f"There is no bank in {self.folder}. Make one with `spreccc fetch` or "
                "`spreccc build --records PATH`."
            )
        try:
            yield
        except (OSError, EOFError, ValueError, KeyError, TypeError, pa.ArrowException) as error:
            cause = " ".join(str(error).split())
            raise BankError(
                f"The bank in {self.folder} is damaged ({cause}). Run `spreccc fetch` or "
                "`spreccc build` again; the lab's own records are kept."
            ) from error


def _save(bank: Bank, build: Path) -> None:
    pq.write_table(bank.table, build / "records.parquet", write_page_checksum=True)
    save_backgrounds(bank.own_backgrounds, build)
    arrays = {
        "mash_postings": bank.mash.postings,
        "mash_sizes": bank.mash.sizes,
        "seed_positions": bank.seeds.positions,
        "seed_bounds": bank.seeds.bounds,
    }
    for name, chains in (("masked", bank.chains), ("passenger", bank.passengers)):
        parts = chains.targets.letters, chains.targets.offsets, chains.target, chains.offsets
        arrays |= {f"{name}_{part}": array for part, array in zip(_CHAIN_PARTS, parts, strict=True)}
    for name, array in arrays.items():
        np.save(build / f"{name}.npy", array)


def _load(build: Path, pointer: dict[str, Any]) -> Bank:
    def mapped(name: str) -> np.ndarray:
        return np.asarray(np.load(build / f"{name}.npy", mmap_mode="r"))

    def chains(name: str) -> Chains:
        letters, bounds, target, offsets = (mapped(f"{name}_{part}") for part in _CHAIN_PARTS)
        return Chains(Targets(letters, bounds), target, offsets)

    with pq.ParquetFile(build / "records.parquet", page_checksum_verification=True) as file:
        table = file.read().combine_chunks()
    masked, passengers = chains("masked"), chains("passenger")
    return Bank(
        table,
        masked,
        MashIndex(masked.targets, mapped("mash_postings"), mapped("mash_sizes")),
        passengers,
        SeedIndex(passengers.targets, mapped("seed_positions"), mapped("seed_bounds")),
        load_backgrounds(build),
        Funnel(**pointer["funnel"]),
        _provenance(pointer),
        build,
    )


def _provenance(pointer: dict[str, Any]) -> Provenance:
    saved = pointer["provenance"]
    dates = {key: saved[key] and date.fromisoformat(saved[key]) for key in ("built", "before")}
    return Provenance(**saved | dates)
