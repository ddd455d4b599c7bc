"""What the parser returns."""

from dataclasses import dataclass

from ._behaviour import is_whole
from ._component import Component
from ._units import usual_amount


@dataclass(frozen=True, slots=True)
class Drop:
    """How the drop was set up, as far as the text says."""

    protein_mg_ml: float | None = None
    ratio: str | None = None  # in the text's order, such as "1:1"
    seeded: bool = False
    ligand: str | None = None  # "soak" or "co-crystal"

    def describe(self) -> str:
        """A short phrase, empty when nothing is known."""
        parts = [
            self.protein_mg_ml and f"protein {self.protein_mg_ml:g} mg/mL",
            self.ratio and f"drop {self.ratio}",
            self.seeded and "seeded",
            self.ligand,
        ]
        return ", ".join(part for part in parts if part)


@dataclass(frozen=True, slots=True)
class Recipe:
    """A crystallization condition, with whatever of its text could not be used."""

    components: tuple[Component, ...] = ()
    ph: float | None = None  # of the growth solution: as stated, else the reservoir buffer's
    temperature_c: float | None = None
    unrecognised: tuple[str, ...] = ()
    implausible: tuple[str, ...] = ()  # values that were set aside
    drop: Drop = Drop()
    roles_inferred: bool = False  # a rule, not the text, moved a component out of the reservoir

    @property
    def reservoir(self) -> tuple[Component, ...]:
        """The reservoir's components. A chemical listed twice appears once, at its strongest."""
        strongest: dict[str, Component] = {}
        for component in self.components:
            if component.role == "reservoir":
                rival = strongest.get(component.name)
                if rival is None or _strength(component) > _strength(rival):
                    strongest[component.name] = component
        return tuple(strongest.values())

    @property
    def complete(self) -> bool:
        """Whether the reservoir holds a precipitant, or is a known low-salt condition."""
        return is_whole(self.reservoir)


def _strength(component: Component) -> tuple[float, bool]:
    return usual_amount(component) or 0.0, component.ph is not None
