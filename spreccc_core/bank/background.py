"""What a bank says before any sequence is seen."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Self

import numpy as np

from spreccc_core.arrays import Floats
from spreccc_core.bank.conditions import Outcomes
from spreccc_core.bank.tally import Tally
from spreccc_core.bank.technique import TECHNIQUES
from spreccc_core.bank.variables import Variables
from spreccc_core.resources import shipped
from spreccc_core.storage import read_json, write_json

MODELLED_CHEMICALS = 100
_FORMAT = ("background", 1)


@dataclass(frozen=True)
class Background:
    """Frequencies of the binary variables and techniques, and tallies of the continuous ones."""

    variables: Variables
    presence: Floats
    technique: Floats
    tallies: dict[str, Tally]

    @classmethod
    def of(cls, outcomes: Outcomes, variables: Variables, weights: Floats | None = None) -> Self:
        weights = np.ones(len(outcomes.values)) if weights is None else weights
        named = outcomes.technique >= 0
        techniques = np.bincount(outcomes.technique[named], weights[named], len(TECHNIQUES))
        return cls(
            variables,
            weights @ outcomes.present / (weights[outcomes.has_chemistry].sum() or 1),
            techniques / (techniques.sum() or 1),
            {
                name: Tally.of(column, weights)
                for name, column in zip(variables.continuous, outcomes.values.T, strict=True)
            },
        )

    @cached_property
    def trimmed(self) -> dict[str, Tally]:
        """The tallies, with the outlier rule applied to every concentration."""
        concentrations = self.variables.binary
        return self.tallies | {
            name: self.tallies[name].without_outliers() for name in concentrations
        }

    def trim(self, values: Floats) -> Floats:
        """Blank the concentrations in `Outcomes.values` that the outlier rule cuts."""
        low, high = self._cuts
        return np.where((values < low) | (values > high), np.nan, values)

    @cached_property
    def _cuts(self) -> Floats:
        cuts = np.tile([-np.inf, np.inf], (len(self.variables.continuous), 1))
        for column, name in enumerate(self.variables.binary):
            if len(kept := self.trimmed[name]):
                cuts[column] = kept.values[[0, -1]]
        return cuts.T

    def save(self, path: Path) -> None:
        saved = {
            "chemicals": self.variables.chemicals,
            "presence": self.presence.tolist(),
            "technique": dict(zip(TECHNIQUES, self.technique.tolist(), strict=True)),
            "tallies": {
                name: [tally.values.tolist(), [float(f"{w:.6g}") for w in tally.weights]]
                for name, tally in self.tallies.items()
            },
        }
        write_json(path, *_FORMAT, saved)

    @classmethod
    def load(cls, path: Path) -> Self:
        saved = read_json(path, *_FORMAT)
        return cls(
            Variables(tuple(saved["chemicals"])),
            np.array(saved["presence"]),
            np.array([saved["technique"][name] for name in TECHNIQUES]),
            {name: Tally(*np.array(pair, dtype=float)) for name, pair in saved["tallies"].items()},
        )


@cache
def shipped_background() -> Background:
    """The PDB-wide background, for banks too small to have their own."""
    return Background.load(shipped("data", "models", "background.json"))
