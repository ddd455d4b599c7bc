"""Training queries as ballots, for each question that the model answers."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array, vstack

from spreccc_core.arrays import Flags, Floats, Integers, spans
from spreccc_core.bank import NO_RECIPE, Background, Bank
from spreccc_core.models.calibrated.examples import Examples
from spreccc_core.models.calibrated.votes import (
    CHEMICALS,
    RECIPES,
    TECHNIQUE,
    Ballots,
    kernels,
    question_of,
)


def ballots_for(question: str, bank: Bank, examples: Examples) -> Ballots:
    if question == CHEMICALS:
        return _chemicals(examples, len(bank.background.variables.binary))
    if question == TECHNIQUE:
        technique = examples.outcomes.technique
        truths = zip(examples.backgrounds, technique[examples.rows], strict=True)
        prior = np.array([background.technique[truth] for background, truth in truths])
        return _classes(examples, technique, technique >= 0, prior)
    if question == RECIPES:
        recipe = bank.conditions.recipe
        truths = zip(examples.backgrounds, recipe[examples.rows], strict=True)
        prior = np.array([b.recipe_shares[b.recipe_keys == truth].sum() for b, truth in truths])
        # The background also stands for the many sets that it does not list.
        return _classes(examples, recipe, recipe != NO_RECIPE, prior + 1e-5)
    return _values(question, bank, examples)


def _polls(examples: Examples, queries: Integers, knows: Flags) -> tuple[Integers, Integers]:
    """The neighbours of `queries` that know the answer, each with its place in `queries`."""
    pairs, poll = spans(examples.offsets[queries], examples.offsets[queries + 1])
    voting = knows[examples.neighbour_rows[pairs]]
    return pairs[voting], poll[voting]


def _matrix(values: Floats | Flags, rows: Integers, columns: Integers, *shape: int) -> csr_array:
    return csr_array((np.broadcast_to(values, rows.shape).astype(float), (rows, columns)), shape)


def _chemicals(examples: Examples, count: int) -> Ballots:
    outcomes, total = examples.outcomes, len(examples.features)
    queries = np.flatnonzero(outcomes.has_chemistry[examples.rows])
    pairs, poll = _polls(examples, queries, outcomes.has_chemistry)
    voter, column = np.nonzero(outcomes.present[examples.neighbour_rows[pairs], :count])
    return Ballots(
        _matrix(
            np.ones(1), poll[voter] * count + column, pairs[voter], len(queries) * count, total
        ),
        _matrix(np.ones(1), poll, pairs, len(queries), total),
        np.repeat(np.arange(len(queries)), count),
        np.array([examples.backgrounds[query].presence[:count] for query in queries]).ravel(),
        outcomes.present[examples.rows[queries], :count].ravel(),
    )


def _classes(examples: Examples, label: Integers, knows: Flags, prior: Floats) -> Ballots:
    queries = np.flatnonzero(knows[examples.rows])
    pairs, poll = _polls(examples, queries, knows)
    agrees = label[examples.neighbour_rows[pairs]] == label[examples.rows[queries]][poll]
    shape = len(queries), len(examples.features)
    return Ballots(
        _matrix(agrees, poll, pairs, *shape),
        _matrix(np.ones(1), poll, pairs, *shape),
        np.arange(len(queries)),
        prior[queries],
        np.full(len(queries), True),
    )


def _values(question: str, bank: Bank, examples: Examples) -> Ballots:
    variables, total = bank.background.variables, len(examples.features)
    supports, voters, priors = [csr_array((0, 3 * total))], [csr_array((0, total))], [np.zeros(0)]
    for background, sharing in _by_background(examples):
        for name in (*variables.chemicals, *variables.continuous[-2:]):
            tally, values = (
                background.tallies[name],
                examples.outcomes.values[:, variables.column[name]],
            )
            if question_of(name) != question or not len(tally):
                continue
            knows = ~np.isnan(values)
            queries = sharing[knows[examples.rows[sharing]]]
            pairs, poll = _polls(examples, queries, knows)
            # A value that nobody had used before counts as the nearest that somebody had.
            truth = np.abs(values[examples.rows[queries], None] - tally.values).argmin(axis=1)
            voted, which = np.unique(values[examples.neighbour_rows[pairs]], return_inverse=True)
            exact = voted[which] == tally.values[truth[poll]]
            near = [kernel[which, truth[poll]] for kernel in kernels(question, tally, voted)]
            votes = np.concatenate([exact, *near])
            columns = np.concatenate([3 * pairs + kind for kind in range(3)])
            supports.append(_matrix(votes, np.tile(poll, 3), columns, len(queries), 3 * total))
            voters.append(_matrix(np.ones(1), poll, pairs, len(queries), total))
            priors.append(tally.weights[truth] / tally.total)
    prior = np.concatenate(priors)
    polls = np.arange(len(prior))
    return Ballots(vstack(supports, "csr"), vstack(voters, "csr"), polls, prior, polls >= 0)


def _by_background(examples: Examples) -> Iterator[tuple[Background, Integers]]:
    sharing = defaultdict(list)
    for query, background in enumerate(examples.backgrounds):
        sharing[id(background)].append(query)
    return ((examples.backgrounds[queries[0]], np.array(queries)) for queries in sharing.values())
