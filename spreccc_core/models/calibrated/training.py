"""Fitting the calibrated model, on queries that see only earlier records."""

from dataclasses import replace
from functools import partial

import numpy as np

from spreccc_core.bank import Bank
from spreccc_core.errors import InputError
from spreccc_core.models.calibrated.ballots import ballots_for
from spreccc_core.models.calibrated.examples import Examples, collect_examples
from spreccc_core.models.calibrated.features import STARTING_SLOPES
from spreccc_core.models.calibrated.network import Network
from spreccc_core.models.calibrated.parameters import Calibration
from spreccc_core.models.calibrated.sequence_prior import SequencePrior
from spreccc_core.models.calibrated.shifts import Shifts, shift_loss, shifted
from spreccc_core.models.calibrated.votes import (
    CHEMICALS,
    KERNEL_WIDTHS,
    QUESTIONS,
    Ballots,
    surprise,
    weights_from,
)
from spreccc_core.progress import Progress, silent, tracked

_HIDDEN_UNITS = 6
_STARTING_OFFSET = -3.0
_WEIGHTING_PENALTY = 10.0
_SUBSTITUTION_PENALTY = 150.0


def calibrate(bank: Bank, *, seed: int = 0, progress: Progress = silent) -> Calibration:
    examples = collect_examples(bank, seed, progress)
    if examples is None or not examples.outcomes.has_chemistry[examples.rows].any():
        raise InputError(
            "Training needs dated recipes that span over two years, since each is predicted "
            "from earlier ones."
        )
    prior = SequencePrior.fitted(bank, examples.outcomes)
    weighting = {}
    for question in tracked(QUESTIONS, "Fitting the weights", len(QUESTIONS), progress):
        ballots = ballots_for(question, bank, examples)
        if question == CHEMICALS:
            chemicals = ballots = _with_sequence_prior(ballots, prior, bank, examples)
        weighting[question] = starting_network(question, seed).fitted(
            examples.features,
            partial(ballots.log_loss, shares=examples.shares),
            penalty=_WEIGHTING_PENALTY,
            steps=60,
        )

    binary = bank.background.variables.binary
    voted, _ = chemicals.probabilities(
        weights_from(weighting[CHEMICALS](examples.features), examples.shares)
    )
    voted, before = voted.reshape(-1, len(binary)), chemicals.prior.reshape(-1, len(binary))
    loss = shift_loss(voted, chemicals.happened.reshape(voted.shape).astype(float))
    substitution = Shifts.fitted(
        binary, binary, surprise(voted, before), loss, _SUBSTITUTION_PENALTY
    )
    return Calibration(weighting, prior, substitution)


def starting_network(question: str, seed: int) -> Network:
    kinds = 1 + len(KERNEL_WIDTHS.get(question, ()))
    slopes = np.repeat(np.array(list(STARTING_SLOPES.values()))[:, None], kinds, axis=1)
    return Network.starting(slopes, np.full(kinds, _STARTING_OFFSET), _HIDDEN_UNITS, seed)


def _with_sequence_prior(
    ballots: Ballots, prior: SequencePrior, bank: Bank, examples: Examples
) -> Ballots:
    rows = examples.rows[examples.outcomes.has_chemistry[examples.rows]]
    inputs = [
        prior.inputs(bank.passengers.targets[target]) for target in bank.passengers.longest[rows]
    ]
    return replace(ballots, prior=shifted(ballots.prior, prior.shifts(np.array(inputs)).ravel()))
