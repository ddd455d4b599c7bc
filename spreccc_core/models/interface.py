"""What every model takes and gives, so that no caller branches on the model."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from datetime import date
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from spreccc_core.arrays import Flags, Floats, Integers
from spreccc_core.bank import SAMPLES, STARTER, Bank, Outcomes, Tally, day_number, length_of
from spreccc_core.chemistry import chemical
from spreccc_core.errors import InputError, SpreccError
from spreccc_core.models.density import Density, used_values
from spreccc_core.models.ranking import Ranking, Suggestion
from spreccc_core.sequence import Construct


class NotFittedError(SpreccError):
    """A model was used before `fit`."""


@dataclass(frozen=True)
class Neighbours:
    """Rows of the bank, best first, with the scores that the model's search gives."""

    rows: Integers = field(default_factory=lambda: np.zeros(0, dtype=int))
    mash_similarity: Floats | None = None
    mash_p: Floats | None = None
    identity: Floats | None = None
    coverage: Floats | None = None
    excluded: int = 0
    sample: str = SAMPLES[0]  # suggested by the search; only the calibrated model reads it

    def __len__(self) -> int:
        return len(self.rows)

    def select(self, chosen: Flags | Integers) -> Self:
        columns = {column.name: getattr(self, column.name) for column in fields(self)}
        arrays = {name: value for name, value in columns.items() if isinstance(value, np.ndarray)}
        columns.update({name: array[chosen] for name, array in arrays.items()})
        return type(self)(**columns)

    def with_sample(self, sample: str) -> Self:
        sample = {"lcp": SAMPLES[2]}.get(sample.lower(), sample.lower())
        if sample not in SAMPLES:
            raise InputError(f"There is no sample type {sample!r}: choose {', '.join(SAMPLES)}.")
        return replace(self, sample=sample)

    def without(self, rows: Iterable[int]) -> Self:
        kept = self.select(~np.isin(self.rows, list(rows)))
        return replace(kept, excluded=self.excluded + len(self) - len(kept))

    @property
    def why_none(self) -> str:
        return (
            "Every similar entry is excluded"
            if self.excluded
            else "No similar protein is in the bank"
        )


class Prediction(ABC):
    """One model's answer for one construct. Each part is worked out when first asked for."""

    model_name: ClassVar[str]

    def __init__(self, bank: Bank, construct: Construct, neighbours: Neighbours) -> None:
        self.bank, self.construct, self.neighbours = bank, construct, neighbours
        self.variables = bank.background.variables
        self._densities: dict[str, Density | None] = {}

    @cached_property
    def outcomes(self) -> Outcomes:
        """What the neighbours used."""
        return self.bank.outcomes(self.neighbours.rows)

    @cached_property
    def voted_on(self) -> Flags:
        """Whether any neighbour has a value, for each of `variables.continuous`."""
        return np.isfinite(self.outcomes.values).sum(axis=0) > 0

    @property
    def verdict(self) -> str:
        """One line on how much precedent there is."""
        if self.bank.provenance.source == STARTER:
            return f"{self._verdict()} This bank holds only {STARTER}, not the PDB."
        return self._verdict()

    @abstractmethod
    def _verdict(self) -> str: ...

    @property
    @abstractmethod
    def presence(self) -> Floats:
        """The probability of each of `variables.binary`."""

    @property
    @abstractmethod
    def technique(self) -> Floats:
        """The probability of each of `TECHNIQUES`."""

    @property
    @abstractmethod
    def ranking(self) -> Ranking:
        """Every recipe that the neighbours or the background offer, best first."""

    @cached_property
    def recipes(self) -> list[Suggestion]:
        """The best 96."""
        return self.ranking.suggestions(self.bank, self.neighbours.rows)

    @abstractmethod
    def _density(self, variable: str) -> Density | None: ...

    def density(self, variable: str) -> Density | None:
        """The distribution of one of `variables.continuous`; None if no value was ever seen."""
        if variable not in self._densities:
            self._densities[variable] = self._density(variable)
        return self._densities[variable]

    def probability(self, variable: str) -> float:
        return float(self.presence[self.variables.column[variable]])

    def polymer_pdf(self, polymer: str, amounts: Floats, lengths: Floats) -> Floats:
        """The joint density on a grid, a row for each length: the sum over the modelled sizes."""
        surface, total = np.zeros((len(lengths), len(amounts))), 0.0
        for name in self.variables.chemicals:
            size = chemical(name).size
            if chemical(name).polymer == polymer and size and (density := self.density(name)):
                at_size = used_values(length_of(polymer), Tally.of(np.array([float(size)])))
                assert at_size is not None
                total += self.probability(name)
                surface += self.probability(name) * np.outer(
                    at_size.pdf(lengths), density.pdf(amounts)
                )
        return surface / (total or 1)


class Model(ABC):
    """Settings go to the constructor; `fit` binds a bank and returns the model."""

    name: ClassVar[str]
    bank_: Bank

    def fit(self, bank: Bank) -> Self:
        self.bank_ = bank
        return self

    @abstractmethod
    def find(self, construct: Construct, before: date | None = None) -> Neighbours:
        """The construct's neighbours, from records dated before `before` if that is given."""

    @abstractmethod
    def predict(self, construct: Construct, neighbours: Neighbours) -> Prediction: ...

    @property
    def bank(self) -> Bank:
        if not hasattr(self, "bank_"):
            raise NotFittedError(f"Call fit(bank) on the {self.name} model first.")
        return self.bank_

    def _dated_before(self, rows: Integers, before: date | None) -> Flags:
        return self.bank.conditions.day[rows] < (day_number(before) if before else np.inf)
