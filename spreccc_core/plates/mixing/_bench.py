"""What the user has to mix with."""

from dataclasses import dataclass, field
from functools import cached_property

from spreccc_core.errors import InputError
from spreccc_core.plates.plate import Stock
from spreccc_core.plates.stocks import default_stocks, possible_stocks

from ._supplies import Supply, supplies

_MOST_UL = 100_000


def default_volume(wells: int) -> float:
    """In µL: a 24-well tray's reservoir, or enough in a 96-well block to fill two trays."""
    return 500.0 if wells <= 24 else 200.0


@dataclass(frozen=True)
class Bench:
    """`least_ul` is the pipette's minimum. Dilutions count as stocks that the user has."""

    volume_ul: float = 500.0
    least_ul: float = 1.0
    stocks: tuple[Stock, ...] = field(default_factory=default_stocks)
    only_my_stocks: bool = False

    def __post_init__(self) -> None:
        if not 0 < self.volume_ul <= _MOST_UL:
            raise InputError(f"The well volume must be above 0 and at most {_MOST_UL:,} µL.")
        if not 0 <= self.least_ul < self.volume_ul:
            raise InputError("The pipette's minimum must be from 0 to under the well volume.")

    def has(self, stock: Stock) -> bool:
        return stock in self._shelf.get(stock.name, ())

    def supplies(self, name: str, ph: float | None) -> tuple[list[Supply], list[Supply]]:
        """Those from the user's bottles, and those that need a new one."""
        if (name, ph) not in self._supplies:
            mine = self._shelf.get(name, [])
            new = [] if self.only_my_stocks else supplies(possible_stocks(name, ph), ph)
            self._supplies[name, ph] = supplies(mine, ph), new
        return self._supplies[name, ph]

    @cached_property
    def _supplies(self) -> dict[tuple[str, float | None], tuple[list[Supply], list[Supply]]]:
        return {}

    @cached_property
    def _shelf(self) -> dict[str, list[Stock]]:
        shelf: dict[str, list[Stock]] = {}
        for stock in self.stocks:
            shelf.setdefault(stock.name, []).append(stock)
        return shelf
