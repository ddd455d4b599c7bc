"""The names of what is predicted."""

from dataclasses import dataclass
from functools import cached_property

from spreccc_core.chemistry import chemical

PH = "pH"
TEMPERATURE = "temperature"
POLYMERS = ("PEG", "PEG MME")


def any_size(polymer: str) -> str:
    """The variable for a polymer's presence and concentration, whatever its size."""
    return f"{polymer}, any size"


def length_of(polymer: str) -> str:
    return f"{polymer} length"


def unit_of(variable: str) -> str:
    special = {PH: "", TEMPERATURE: "°C"}
    for polymer in POLYMERS:
        special |= {any_size(polymer): "%", length_of(polymer): "Da"}
    return special[variable] if variable in special else chemical(variable).unit


@dataclass(frozen=True)
class Variables:
    """Column order for the modelled chemicals and all that goes with them."""

    chemicals: tuple[str, ...]

    @cached_property
    def binary(self) -> tuple[str, ...]:
        return (*self.chemicals, *map(any_size, POLYMERS))

    @cached_property
    def continuous(self) -> tuple[str, ...]:
        return (*self.binary, *map(length_of, POLYMERS), PH, TEMPERATURE)

    @cached_property
    def column(self) -> dict[str, int]:
        """A variable's column, the same among the binary and the continuous ones."""
        return {name: number for number, name in enumerate(self.continuous)}
