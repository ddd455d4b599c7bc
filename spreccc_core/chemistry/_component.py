"""One chemical of a recipe."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Component:
    """A chemical with its amount. For a range, `amount` is the middle of `low` and `high`."""

    name: str
    amount: float | None = None
    unit: str | None = None  # "M", "% w/v", "% v/v", "% w/w", "% sat" or "mg/mL"
    ph: float | None = None
    role: str = "reservoir"  # or "protein", "cryo", "soak"
    low: float | None = None
    high: float | None = None

    def to_json(self) -> dict[str, str | float | None]:
        return {
            "name": self.name,
            "amount": self.amount,
            "unit": self.unit,
            "ph": self.ph,
            "role": self.role,
            "low": self.low,
            "high": self.high,
        }
