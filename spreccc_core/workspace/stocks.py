"""The lab's stock list."""

from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path

from spreccc_core.errors import BankError
from spreccc_core.plates.plate import Stock
from spreccc_core.plates.stocks import check_stock, default_stocks
from spreccc_core.storage import read_json, unreadable, write_json

_KIND, _VERSION = "stock list", 1


class SavedStocks:
    def __init__(self, path: Path) -> None:
        self.path = path

    def load(self) -> tuple[Stock, ...]:
        """The saved list, or the default one while there is none."""
        if not self.path.exists():
            return default_stocks()
        rows = read_json(self.path, _KIND, _VERSION)
        if not isinstance(rows, list):
            raise unreadable(self.path, _KIND)
        try:
            return _checked(Stock(**row) for row in rows)
        except (TypeError, ValueError) as error:
            raise unreadable(self.path, _KIND, error) from error

    def save(self, stocks: Iterable[Stock]) -> None:
        write_json(self.path, _KIND, _VERSION, [asdict(stock) for stock in _checked(stocks)])

    def reset(self) -> None:
        """Go back to the default list."""
        try:
            self.path.unlink(missing_ok=True)
        except OSError as error:
            raise BankError(
                f"Could not remove {self.path} ({error.strerror}). Check the folder's permissions."
            ) from error


def _checked(stocks: Iterable[Stock]) -> tuple[Stock, ...]:
    distinct = tuple(dict.fromkeys(stocks))
    for stock in distinct:
        check_stock(stock)
    return distinct
