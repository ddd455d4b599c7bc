"""Filling, training and opening the bank in a data folder."""

import hashlib
import os
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_data_path

from spreccc_core.bank import STARTER, Bank, BankStore, Provenance
from spreccc_core.errors import BankError, InputError
from spreccc_core.models.catalogue import PARAMETER_FILES, train_all
from spreccc_core.progress import Progress, silent
from spreccc_core.sources import (
    DownloadReport,
    Entry,
    Reading,
    Service,
    download,
    downloaded_entries,
    read_entries,
    starter_entries,
)
from spreccc_core.workspace.own_records import OwnRecords, digest

if TYPE_CHECKING:
    from spreccc_core.workspace.plates import SavedPlates
    from spreccc_core.workspace.screens import SavedScreens
    from spreccc_core.workspace.stocks import SavedStocks

BANK_VARIABLE = "SPRECCC_BANK"
RCSB = "the PDB, from RCSB"


class Workspace:
    """The folder that `--bank` names. By default, the user's data folder."""

    def __init__(self, folder: Path | str | None = None) -> None:
        named = folder or os.environ.get(BANK_VARIABLE)
        self.folder = Path(named).expanduser() if named else user_data_path("spreccc", False)
        self.store = BankStore(self.folder)
        self.saved = self.folder / "spreccc-saved"
        self.evaluation_file = self.folder / "spreccc-evaluation.json"
        self.own_records = OwnRecords(self.saved / "records.parquet")

    # The plates room is imported late, since a prediction does not need it.
    @property
    def stocks(self) -> "SavedStocks":
        from spreccc_core.workspace.stocks import SavedStocks

        return SavedStocks(self.saved / "stocks.json")

    @property
    def screens(self) -> "SavedScreens":
        from spreccc_core.workspace.screens import SavedScreens

        return SavedScreens(self.saved / "screens.json")

    @property
    def plates(self) -> "SavedPlates":
        from spreccc_core.workspace.plates import SavedPlates

        return SavedPlates(self.saved / "plates")

    def bank(self) -> Bank:
        """The current bank, or the starter bank while there is none."""
        if self.store.exists():
            return self.store.open()
        return Bank.build(starter_entries(), Provenance(STARTER, date.today()))

    def version(self) -> tuple[str, int] | None:
        """Changes whenever the bank is rebuilt or trained."""
        if not self.store.exists():
            return None
        build = self.store.current()
        try:
            return build.name, build.stat().st_mtime_ns
        except OSError:  # replaced just now, or damaged: opening it tells which
            return build.name, 0

    def build(
        self, records: Path, *, before: date | None = None, progress: Progress = silent
    ) -> tuple[Bank, Reading]:
        """Replace the bank with one of a table or of mmCIF files."""
        origin = Provenance(records.resolve().name, date.today(), before, _fingerprint(records))
        reading = read_entries(records, progress=progress)
        origin = _counted(origin, reading)
        with self.store.writing():
            return self._replace(reading.entries, origin, progress), reading

    def is_built_from(self, records: Path) -> bool:
        try:
            origin = self.store.open().provenance
        except BankError:
            return False
        return origin.fingerprint == _fingerprint(records) and origin.before is None

    def fetch(
        self, *, service: Service | None = None, progress: Progress = silent
    ) -> tuple[Bank, DownloadReport, Reading]:
        """Download the PDB, or what has changed in it, and replace the bank."""
        replies = self.folder / "spreccc-download"
        with self.store.writing():
            report = download(replies, service=service, progress=progress)
            reading = downloaded_entries(replies, progress)
            origin = _counted(Provenance(RCSB, date.today()), reading)
            bank = self._replace(reading.entries, origin, progress)
        return bank, report, reading

    def rebuild(self, *, progress: Progress = silent) -> Bank:
        """Read the bank's own entries again, with today's lexicon and own records."""
        with self.store.writing():
            if not self.store.exists():
                return self._replace(starter_entries(), Provenance(STARTER, date.today()), progress)
            trained = [self.store.current() / name for name in PARAMETER_FILES]
            keep = [path for path in trained if path.exists()]
            return self._replace(self.store.entries(), self.store.provenance(), progress, keep)

    def lacks_own_records(self) -> bool:
        """Whether the lab's records have changed since the bank was built."""
        built_with = self.store.provenance().own_digest if self.store.exists() else ""
        return built_with != digest(self.own_records.entries())

    def train(self, *, epochs: int = 5, seed: int = 0, progress: Progress = silent) -> Bank:
        """Fit the models to the bank. A build or a fetch goes back to the shipped parameters."""
        self.store.current()  # refuses before any folder is made
        with self.store.writing():
            bank = self.store.open()
            train_all(bank, self.store.current(), epochs=epochs, seed=seed, progress=progress)
        return bank

    def _replace(
        self,
        entries: Sequence[Entry],
        origin: Provenance,
        progress: Progress,
        keep: Sequence[Path] = (),
    ) -> Bank:
        own = self.own_records.entries()
        bank = Bank.build([*entries, *own], replace(origin, own_digest=digest(own)), progress)
        self.store.replace(bank, entries, keep)
        return self.store.open()


def _counted(origin: Provenance, reading: Reading) -> Provenance:
    if not reading.entries:
        first = f" The first fault is {reading.rejected[0]}." if reading.rejected else ""
        raise InputError(f"No record of {origin.source} can be read.{first}")
    return replace(origin, refused=len(reading.rejected))


def _fingerprint(records: Path) -> str:
    files = sorted(records.rglob("*")) if records.is_dir() else [records]
    stats = [(path.resolve(), path.stat()) for path in files if path.exists()]
    stamps = [(str(path), stat.st_size, stat.st_mtime_ns) for path, stat in stats]
    return hashlib.sha256(repr(stamps).encode()).hexdigest()
