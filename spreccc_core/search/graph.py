"""A few related sequences as a graph: its clusters, and a drawing of it."""

import numpy as np
import pyopal

from spreccc_core.arrays import Floats, Integers
from spreccc_core.search.alignment import best_scores

MOST_CLUSTERS = 6
_LONGEST = 1000  # every pair is aligned, so a giant is compared by its start
_SAME_PROTEIN = 0.9
_LEAST_EIGENVALUE = 0.6


def similarities(sequences: list[str]) -> Floats:
    """Each pair's alignment score over the geometric mean of their own: 1 for identical ones."""
    cut = [sequence[:_LONGEST] for sequence in sequences]
    database, scores = pyopal.Database(cut), np.zeros((len(cut), len(cut)))
    for row, sequence in enumerate(cut):
        scores[row, row:] = scores[row:, row] = best_scores(sequence, database, start=row)
    own = np.sqrt(np.diag(scores))
    return scores / np.outer(own, own)


def spectral_clusters(similarity: Floats) -> Integers:
    """A cluster number a sequence, the first sequence's being 0.

    After Ng, Jordan and Weiss (NIPS 2001): each eigenvalue near 1 is a group that keeps to itself.
    """
    from scipy.cluster.hierarchy import fcluster, linkage

    if len(similarity) < 3:
        return np.zeros(len(similarity), dtype=int)
    affinity = np.minimum(similarity / _SAME_PROTEIN, 1) ** 6
    degree = np.sqrt(affinity.sum(axis=1))
    values, vectors = np.linalg.eigh(affinity / np.outer(degree, degree))
    count = min(int((values > _LEAST_EIGENVALUE).sum()), MOST_CLUSTERS)
    points = vectors[:, -count:]
    points /= np.linalg.norm(points, axis=1, keepdims=True) + 1e-12
    labels = fcluster(linkage(points, "ward"), count, "maxclust")
    _, firsts, which = np.unique(labels, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(firsts))[which]


def layout(similarity: Floats) -> Floats:
    """Two coordinates a sequence, by classical scaling: the more alike, the nearer."""
    centring = np.eye(len(similarity)) - 1 / len(similarity)
    values, vectors = np.linalg.eigh(centring @ similarity @ centring)
    return vectors[:, :-3:-1] * np.sqrt(np.maximum(values[:-3:-1], 0))
