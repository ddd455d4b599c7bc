"""Predicting with the published model."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date
from functools import cached_property
from typing import Self

import numpy as np

from spreccc_core.arrays import Floats
from spreccc_core.bank import POLYMERS, TECHNIQUES, Background, Bank, any_size, length_of
from spreccc_core.models.density import Density, GaussianMixture, joint_mode
from spreccc_core.models.interface import Model, Neighbours, Prediction
from spreccc_core.models.published.equations import bandwidths, neighbour_weights, probability
from spreccc_core.models.published.parameters import TECHNIQUE, Parameters
from spreccc_core.models.ranking import Ranking
from spreccc_core.search import MashSearch, Targets, significance_threshold
from spreccc_core.sequence import Construct

_JOINED = {
    variable: (any_size(polymer), length_of(polymer))
    for polymer in POLYMERS
    for variable in (any_size(polymer), length_of(polymer))
}


def mash_neighbours(bank: Bank, search: MashSearch, masked: str) -> Neighbours:
    """The records whose longest chain passes the threshold; the newest first among equals."""
    hits = search.search(masked, significance_threshold(len(bank)))
    holders = bank.chains.holders(hits.targets)
    rows, hit = holders.rows[holders.longest], holders.hit[holders.longest]
    found = Neighbours(rows, mash_similarity=1 - hits.distance[hit], mash_p=hits.p_value[hit])
    return found.select(np.lexsort((-rows, hits.distance[hit])))


def spread(background: Background, variable: str) -> float:
    """The write-up's eta. A variable that was only ever used at one value needs some width too."""
    tally = background.trimmed[variable]
    return max(tally.sd, 1e-3 * abs(tally.mean), 1e-12) if len(tally) else np.nan


class PublishedModel(Model):
    """Models 1 to 4 on Mash neighbours. `engine` replaces the bank's own Mash index."""

    name = "published"

    def __init__(
        self, parameters: Parameters, *, engine: Callable[[Targets], MashSearch] | None = None
    ) -> None:
        self.parameters = parameters
        self.engine = engine

    def fit(self, bank: Bank) -> Self:
        self.search_ = self.engine(bank.chains.targets) if self.engine else bank.mash
        self._without_neighbours: dict[tuple[str, ...], list[GaussianMixture]] = {}
        return super().fit(bank)

    def find(self, construct: Construct, before: date | None = None) -> Neighbours:
        found = mash_neighbours(self.bank, self.search_, construct.longest.masked)
        return found.select(self._dated_before(found.rows, before))

    def predict(self, construct: Construct, neighbours: Neighbours) -> Prediction:
        return PublishedPrediction(self, construct, neighbours)

    def margins(
        self, variables: tuple[str, ...], similarity: Floats, values: Floats
    ) -> list[GaussianMixture]:
        """Model 3 for one variable or Model 4 for two, from the neighbours that have them all."""
        if len(similarity):
            known = ~np.isnan(values).any(axis=1)
            return self._margins(variables, similarity[known], values[known])
        if variables not in self._without_neighbours:  # most chemicals of most queries
            self._without_neighbours[variables] = self._margins(
                variables, similarity[:0], values[:0]
            )
        return self._without_neighbours[variables]

    def _margins(
        self, variables: tuple[str, ...], similarity: Floats, values: Floats
    ) -> list[GaussianMixture]:
        background = self.bank.background
        weights = np.full(len(values) + 1, 1 / (len(values) + 1))
        widths = bandwidths(self.parameters.bandwidth_of(variables), similarity)
        margins = []
        for column, variable in enumerate(variables):
            tally = background.trimmed[variable]
            centres = np.append(values[:, column], tally.mean)
            scaled = np.append(widths[:, column], 1) * spread(background, variable)
            bounds = min(tally.values[0], centres.min()), max(tally.values[-1], centres.max())
            margins.append(GaussianMixture(centres, scaled, weights, bounds))
        if len(margins) == 1:
            return margins
        return [
            replace(m, peak=peak) for m, peak in zip(margins, joint_mode(*margins), strict=True)
        ]


class PublishedPrediction(Prediction):
    model_name = "published"

    def __init__(self, model: PublishedModel, construct: Construct, neighbours: Neighbours) -> None:
        super().__init__(model.bank, construct, neighbours)
        self._model = model
        similarity = neighbours.mash_similarity
        self._similarity = np.zeros(0) if similarity is None else similarity
        self._margins: dict[tuple[str, ...], list[GaussianMixture]] = {}

    def _verdict(self) -> str:
        count = len(self.neighbours)
        if not count:
            return f"{self.neighbours.why_none}, so these figures are the PDB's averages."
        return (
            f"{count:,} similar {'entry' if count == 1 else 'entries'}, "
            f"{self.outcomes.has_chemistry.sum():,} with a recipe; the closest has a Mash "
            f"similarity of {self._similarity.max():.2f}."
        )

    @cached_property
    def presence(self) -> Floats:
        known = self.outcomes.has_chemistry
        w = self._model.parameters.weighting_of(self.variables.binary)
        prior = self.bank.background.presence
        return probability(w, self._similarity[known], self.outcomes.present[known], prior)

    @cached_property
    def technique(self) -> Floats:
        known = self.outcomes.technique >= 0
        one_hot = self.outcomes.technique[known, None] == np.arange(len(TECHNIQUES))
        w = self._model.parameters.weighting_of([TECHNIQUE])
        return probability(w, self._similarity[known], one_hot, self.bank.background.technique)

    @cached_property
    def ranking(self) -> Ranking:
        # The write-up ranks no recipes. This is its Model 2, with each set of chemicals a class.
        rows, background = self.neighbours.rows, self.bank.background
        w = self._model.parameters.weighting_of(["recipe"])
        votes = neighbour_weights(w, self._similarity)[:, 0] * self.bank.conditions.complete[rows]
        votes *= np.count_nonzero(votes) / (votes.sum() or 1)
        return Ranking.of(self.bank, rows, votes, background, background.recipe_shares)

    def polymer_pdf(self, polymer: str, amounts: Floats, lengths: Floats) -> Floats:
        margins = self._margins_of(_JOINED[any_size(polymer)])
        if not margins:
            return np.zeros((len(lengths), len(amounts)))
        amount, length = margins
        return (length.kernels(lengths) * length.weights) @ amount.kernels(amounts).T

    def _density(self, variable: str) -> Density | None:
        group = _JOINED.get(variable, (variable,))
        margins = self._margins_of(group)
        return margins[group.index(variable)] if margins else None

    def _margins_of(self, group: tuple[str, ...]) -> list[GaussianMixture]:
        if group not in self._margins and all(len(self.bank.background.tallies[v]) for v in group):
            columns = [self.variables.column[variable] for variable in group]
            voters = slice(None if self.voted_on[columns[0]] else 0)
            values = self._values[voters, columns]
            self._margins[group] = self._model.margins(group, self._similarity[voters], values)
        return self._margins.get(group, [])

    @cached_property
    def _values(self) -> Floats:
        return self.bank.background.trim(self.outcomes.values)
