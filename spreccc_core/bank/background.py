"""What a bank says before any sequence is seen."""

from dataclasses import astuple, dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from spreccc_core.arrays import Floats, Integers
from spreccc_core.bank.conditions import Outcomes
from spreccc_core.bank.recipes import PopularRecipe, recipe_key
from spreccc_core.bank.tally import Tally
from spreccc_core.bank.technique import TECHNIQUES
from spreccc_core.bank.variables import Variables
from spreccc_core.chemistry import Component
from spreccc_core.storage import read_json, write_json

_FORMAT = ("background", 1)


@dataclass(frozen=True)
class Background:
    """Frequencies of the binary variables and techniques, and tallies of the continuous ones."""

    variables: Variables
    presence: Floats
    technique: Floats
    tallies: dict[str, Tally]
    recipes: list[PopularRecipe]

    @classmethod
    def of(
        cls, outcomes: Outcomes, variables: Variables, weights: Floats, recipes: list[PopularRecipe]
    ) -> Self:
        named = outcomes.technique >= 0
        techniques = np.bincount(outcomes.technique[named], weights[named], len(TECHNIQUES))
        return cls(
            variables,
            outcomes.frequencies(weights),
            techniques / (techniques.sum() or 1),
            {
                name: Tally.of(column, weights)
                for name, column in zip(variables.continuous, outcomes.values.T, strict=True)
            },
            recipes,
        )

    @cached_property
    def recipe_keys(self) -> Integers:
        return np.array([recipe_key(recipe.components) for recipe in self.recipes], dtype=np.int64)

    @cached_property
    def recipe_shares(self) -> Floats:
        return np.array([recipe.share for recipe in self.recipes])

    @cached_property
    def recipe_chemicals(self) -> Floats:
        """A row a recipe, with a 1 for each modelled chemical in it."""
        held = np.zeros((len(self.recipes), len(self.variables.chemicals)))
        for row, recipe in enumerate(self.recipes):
            names = {component.name for component in recipe.components}
            held[row, [self.variables.column[n] for n in names & self.variables.column.keys()]] = 1
        return held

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
            "recipes": [
                [[astuple(component) for component in recipe.components], recipe.ph, recipe.share]
                for recipe in self.recipes
            ],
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
            [
                PopularRecipe(tuple(Component(*fields) for fields in components), ph, share)
                for components, ph, share in saved["recipes"]
            ],
        )
