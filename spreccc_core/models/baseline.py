"""The model to beat: the bank's own frequencies and distributions, blind to the sequence."""

from datetime import date
from functools import cached_property

import numpy as np

from spreccc_core.arrays import Floats
from spreccc_core.bank import Background, Bank
from spreccc_core.models.density import Density, used_values
from spreccc_core.models.interface import Model, Neighbours, Prediction
from spreccc_core.models.ranking import Ranking
from spreccc_core.sequence import Construct


class BaselinePrediction(Prediction):
    model_name = "baseline"

    def __init__(self, bank: Bank, construct: Construct, background: Background) -> None:
        super().__init__(bank, construct, Neighbours())
        self.background = background

    def _verdict(self) -> str:
        return "The baseline ignores the sequence: these figures are the PDB's averages."

    @property
    def presence(self) -> Floats:
        return self.background.presence

    @property
    def technique(self) -> Floats:
        return self.background.technique

    @cached_property
    def ranking(self) -> Ranking:
        shares = self.background.recipe_shares
        return Ranking.of(self.bank, self.neighbours.rows, np.zeros(0), self.background, shares)

    def _density(self, variable: str) -> Density | None:
        return used_values(variable, self.background.trimmed[variable])


class BaselineModel(Model):
    """`background` replaces the bank's plain one, for instance by one of recent practice."""

    name = "baseline"

    def __init__(self, background: Background | None = None) -> None:
        self.background = background

    def find(self, construct: Construct, before: date | None = None) -> Neighbours:
        return Neighbours()

    def predict(self, construct: Construct, neighbours: Neighbours) -> Prediction:
        return BaselinePrediction(self.bank, construct, self.background or self.bank.background)
