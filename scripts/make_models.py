"""Remake `data/models/` from the entries dated before 2018.

python -m scripts.make_models RECORDS
"""

import sys
from datetime import date
from pathlib import Path

from spreccc_cli.terminal import progress_bars
from spreccc_core.bank import Bank, Provenance
from spreccc_core.models.catalogue import train_all
from spreccc_core.resources import shipped
from spreccc_core.sources import read_entries


def main(records: Path) -> None:
    folder = shipped("data", "models")
    with progress_bars() as progress:
        entries = read_entries(records, progress=progress).entries
        origin = Provenance(records.name, date.today(), before=date(2018, 1, 1))
        bank = Bank.build(entries, origin, progress)
        bank.own_background.save(folder / "background.json")
        train_all(bank, folder, progress=progress)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
