"""Everything that the calibrated model has learned."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

from spreccc_core.models.calibrated.network import Network
from spreccc_core.models.calibrated.sequence_prior import SequencePrior
from spreccc_core.models.calibrated.shifts import Shifts
from spreccc_core.models.calibrated.verdict import BandFigures
from spreccc_core.models.site_hints import SiteFigures
from spreccc_core.storage import read_json, write_json

_FORMAT = ("calibrated model", 1)


@dataclass(frozen=True)
class Calibration:
    """`weighting` has a network a question. `substitution` lets a neighbour's PEG 4000 speak for
    PEG 3350. `figures` are what the verdict quotes for each band, and `site_figures` what a
    metal hint quotes for each motif."""

    weighting: dict[str, Network]
    prior: SequencePrior
    substitution: Shifts
    figures: dict[str, BandFigures] = field(default_factory=dict)
    site_figures: dict[str, SiteFigures] = field(default_factory=dict)

    def save(self, path: Path) -> None:
        saved = {
            "weighting": {question: net.to_json() for question, net in self.weighting.items()},
            "prior": self.prior.to_json(),
            "substitution": self.substitution.to_json(),
            "figures": {band: asdict(figures) for band, figures in self.figures.items()},
            "site_figures": {motif: asdict(each) for motif, each in self.site_figures.items()},
        }
        write_json(path, *_FORMAT, saved)

    @classmethod
    def load(cls, path: Path) -> Self:
        saved = read_json(path, *_FORMAT)
        return cls(
            {question: Network.from_json(net) for question, net in saved["weighting"].items()},
            SequencePrior.from_json(saved["prior"]),
            Shifts.from_json(saved["substitution"]),
            {band: BandFigures(**figures) for band, figures in saved["figures"].items()},
            {motif: SiteFigures(**each) for motif, each in saved.get("site_figures", {}).items()},
        )
