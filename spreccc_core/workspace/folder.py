"""Filling, training and opening the bank in a data folder."""

import hashlib
import os
from collections.abc import Sequence
from datetime import date
from pathlib import Path

from platformdirs import user_data_path

from spreccc_core.bank import STARTER, Bank, BankStore, Provenance
from spreccc_core.errors import BankError
from spreccc_core.models.catalogue import PUBLISHED_FILE
from spreccc_core.models.published import save_variants, train_variants
from spreccc_core.progress import Progress, silent
from spreccc_core.sources import Entry, Rejected, read_entries, starter_entries

BANK_VARIABLE = "SPRECCC_BANK"


class Workspace:
    """The folder that `--bank` names. By default, the user's data folder."""

    def __init__(self, folder: Path | str | None = None) -> None:
        named = folder or os.environ.get(BANK_VARIABLE)
        self.folder = Path(named).expanduser() if named else user_data_path("spreccc", False)
        self.store = BankStore(self.folder)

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
    ) -> tuple[Bank, list[Rejected]]:
        """Replace the bank with one of a table or of mmCIF files. Also gives the refused rows."""
        with self.store.writing():
            reading = read_entries(records, progress=progress)
            origin = Provenance(records.resolve().name, date.today(), before, _fingerprint(records))
            return self._replace(reading.entries, origin, progress), reading.rejected

    def is_built_from(self, records: Path) -> bool:
        try:
            origin = self.store.open().provenance
        except BankError:
            return False
        return records.exists() and (origin.fingerprint, origin.before) == (
            _fingerprint(records),
            None,
        )

    def train(self, *, epochs: int = 5, seed: int = 0, progress: Progress = silent) -> Bank:
        """Fit the models to the bank. The next build goes back to the shipped parameters."""
        with self.store.writing():
            bank = self.store.open()
            variants = train_variants(bank, epochs=epochs, seed=seed, progress=progress)
            save_variants(variants, self.store.current() / PUBLISHED_FILE)
        return bank

    def _replace(self, entries: Sequence[Entry], origin: Provenance, progress: Progress) -> Bank:
        self.store.replace(Bank.build(entries, origin, progress), entries)
        return self.store.open()


def _fingerprint(records: Path) -> str:
    files = sorted(records.rglob("*")) if records.is_dir() else [records]
    stamps = [
        (str(f.resolve()), f.stat().st_size, f.stat().st_mtime_ns) for f in files if f.exists()
    ]
    return hashlib.sha256(repr(stamps).encode()).hexdigest()
