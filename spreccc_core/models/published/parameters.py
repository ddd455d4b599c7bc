"""The fitted (w0, w1) of every variable, for each of the write-up's five variants."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np

from spreccc_core.arrays import Floats
from spreccc_core.storage import read_json, write_json

REGULARISATION = {"beta-0.001": 0.001, "beta-0.01": 0.01, "beta-0.1": 0.1}
VARIANTS = (*REGULARISATION, "null", "untrained")
TECHNIQUE = "technique"
_FORMAT = ("published model", 1)

Pair = Sequence[float]


@dataclass(frozen=True)
class Parameters:
    """Pairs by variable. One that training never met keeps the starting pair."""

    weighting: dict[str, Pair] = field(default_factory=dict)
    bandwidth: dict[str, Pair] = field(default_factory=dict)
    starting_weighting: Pair = (-1.0, 3.0)
    starting_bandwidth: Pair = (-1.0, -2.0)

    def weighting_of(self, variables: Sequence[str]) -> Floats:
        return np.array([self.weighting.get(name, self.starting_weighting) for name in variables]).T

    def bandwidth_of(self, variables: Sequence[str]) -> Floats:
        return np.array([self.bandwidth.get(name, self.starting_bandwidth) for name in variables]).T


FIXED = {
    "null": Parameters(starting_weighting=(0.001, 0.001), starting_bandwidth=(0.001, 0.001)),
    "untrained": Parameters(),
}


def save_variants(variants: dict[str, Parameters], path: Path) -> None:
    write_json(path, *_FORMAT, {"variants": {name: asdict(p) for name, p in variants.items()}})


def load_variants(path: Path) -> dict[str, Parameters]:
    saved = read_json(path, *_FORMAT)["variants"]
    return {name: Parameters(**parameters) for name, parameters in saved.items()}
