"""A condition that could go into a well, and what the parts of any condition do."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from spreccc_core.chemistry import Component, chemical, is_precipitant, usual_amount
from spreccc_core.plates.buffers import buffer_range
from spreccc_core.plates.plate import Source

Components = tuple[Component, ...]
_PERCENT_LIKE_A_MOLAR = 12.0  # 2 M ammonium sulfate precipitates about as 25% PEG does


@dataclass(frozen=True)
class Candidate:
    """`chance` is its share of the belief about what crystallizes this protein."""

    components: Components
    source: Source
    chance: float
    reason: str
    precedents: tuple[str, ...] = ()
    around: Components | None = None  # the condition that must be on the plate before this one
    same_amounts: bool = False
    unset_ph: float | None = None


def ph_of(components: Iterable[Component]) -> float | None:
    return next((part.ph for part in components if part.ph is not None), None)


def holds_ph(name: str, ph: float) -> bool:
    return any(low <= ph <= high for low, high in buffer_range(name))


def main_precipitant(components: Sequence[Component]) -> Component | None:
    return max(filter(is_precipitant, components), key=strength, default=None)


def strength(part: Component) -> float:
    """A rough scale on which salts, polymers and organics can be compared."""
    molar = chemical(part.name).unit == "M"
    return (usual_amount(part) or 0.0) * (_PERCENT_LIKE_A_MOLAR if molar else 1)


def in_order(components: Iterable[Component]) -> Components:
    """Precipitants, then salts and additives, then the buffer."""

    def place(part: Component) -> tuple[int, float, str]:
        return (
            0 if is_precipitant(part) else 1 if part.ph is None else 2,
            -strength(part),
            part.name,
        )

    return tuple(sorted(components, key=place))


def rounded(amount: float, figures: int = 3) -> float:
    return float(f"{amount:.{figures}g}")
