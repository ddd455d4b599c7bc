"""The model to beat: the bank's own frequencies and distributions, blind to the sequence."""

from datetime import date

from spreccc_core.arrays import Floats
from spreccc_core.models.density import Density, used_values
from spreccc_core.models.interface import Model, Neighbours, Prediction
from spreccc_core.sequence import Construct


class BaselinePrediction(Prediction):
    model_name = "baseline"

    def _verdict(self) -> str:
        return "The baseline ignores the sequence: these figures are the PDB's averages."

    @property
    def presence(self) -> Floats:
        return self.bank.background.presence

    @property
    def technique(self) -> Floats:
        return self.bank.background.technique

    def _density(self, variable: str) -> Density | None:
        return used_values(variable, self.bank.background.trimmed[variable])


class BaselineModel(Model):
    name = "baseline"

    def find(self, construct: Construct, before: date | None = None) -> Neighbours:
        return Neighbours()

    def predict(self, construct: Construct, neighbours: Neighbours) -> Prediction:
        return BaselinePrediction(self.bank, construct, Neighbours())
