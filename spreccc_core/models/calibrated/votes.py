"""How neighbours vote, and the likelihood that their weights are fitted by.

Every prediction is a mixture: the background has weight 1, and each neighbour that knows the
variable has the weights that a network gives it.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from spreccc_core.arrays import Flags, Floats, Integers
from spreccc_core.bank import PH, TEMPERATURE, Tally

if TYPE_CHECKING:
    from scipy.sparse import csr_array

CHEMICALS, RECIPES, TECHNIQUE, AMOUNTS = "chemicals", "recipes", "technique", "amounts"
# A neighbour votes for its own value, for values near it, and for values on its side of the range.
# Amounts are compared by their logarithms.
KERNEL_WIDTHS = {PH: (0.25, 0.9), TEMPERATURE: (1.5, 6.0), AMOUNTS: (0.12, 0.5)}
QUESTIONS = (CHEMICALS, RECIPES, TECHNIQUE, *KERNEL_WIDTHS)


def question_of(variable: str) -> str:
    return variable if variable in (PH, TEMPERATURE) else AMOUNTS


def weights_from(outputs: Floats, shares: Floats) -> Floats:
    return np.exp(np.clip(outputs, -25, 12), dtype=float) * shares[:, None]


def surprise(voted: Floats, prior: Floats) -> Floats:
    """How far the neighbours moved each chemical, scaled for the fit of substitutions."""
    return 3 * (voted - prior)


def kernels(question: str, background: Tally, voted: Floats) -> list[Floats]:
    """For each width, a row a voted value: how it spreads over the values of the background.

    A vote follows what people really use, so one for 19% PEG goes mostly to 20%.
    """
    scale = np.log if question == AMOUNTS else np.asarray
    gaps = (scale(voted)[:, None] - scale(background.values)) ** 2
    gaps -= gaps.min(axis=1, keepdims=True)
    spread = [background.weights * np.exp(gaps * (-0.5 / w**2)) for w in KERNEL_WIDTHS[question]]
    return [each / each.sum(axis=1, keepdims=True) for each in spread]


def mixed_tally(question: str, background: Tally, values: Floats, weights: Floats) -> Tally:
    """Mix the background with neighbours' `values`. `weights` has a column a kind of vote."""
    known = ~np.isnan(values)
    if not known.any():
        return background
    voted, which = np.unique(values[known], return_inverse=True)
    exact, *near = (np.bincount(which, column) for column in weights[known].T)
    if not len(background):
        return Tally(voted, exact.astype(float))
    shares = background.weights / background.total
    for votes, kernel in zip(near, kernels(question, background, voted), strict=True):
        shares = shares + votes @ kernel
    return Tally.of(np.append(background.values, voted), np.append(shares, exact))


@dataclass(frozen=True)
class Ballots:
    """Training outcomes. Each belongs to a `poll`, whose `voters` are neighbours.

    `support` gives each vote's probability of each outcome, and `prior` the background's.
    """

    support: "csr_array"
    voters: "csr_array"
    poll: Integers
    prior: Floats
    happened: Flags

    def probabilities(self, weights: Floats) -> tuple[Floats, Floats]:
        turnout = 1 + (self.voters @ weights.sum(axis=1))[self.poll]
        return (self.prior + self.support @ weights.ravel()) / turnout, turnout

    def log_loss(self, outputs: Floats, shares: Floats) -> tuple[float, Floats]:
        weights = weights_from(outputs, shares)
        chance, turnout = self.probabilities(weights)
        likelihood = np.where(self.happened, chance, 1 - chance) + 1e-7
        by_support = np.where(self.happened, -1, 1) / (likelihood * turnout)
        by_turnout = -np.bincount(self.poll, by_support * chance, self.voters.shape[0])
        by_weight = (self.support.T @ by_support).reshape(weights.shape)
        by_weight += (self.voters.T @ by_turnout)[:, None]
        return -float(np.log(likelihood).sum()), by_weight * weights
