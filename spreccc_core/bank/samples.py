"""The sample type of a record or a query."""

from collections.abc import Sequence

from spreccc_core.chemistry import Recipe
from spreccc_core.sequence.membrane import is_membrane_protein

SAMPLES = ("soluble", "detergent", "lipidic cubic phase")


def sample_of(chains: Sequence[str], text: str, technique: str | None, recipe: Recipe) -> str:
    return SAMPLES[2] if technique == SAMPLES[2] else sample_from_sequence(chains)


def sample_from_sequence(chains: Sequence[str]) -> str:
    return SAMPLES[any(map(is_membrane_protein, chains))]
