"""Neighbours by alignment, weighted as later entries show that they deserve."""

from spreccc_core.models.calibrated.model import CalibratedModel, CalibratedPrediction
from spreccc_core.models.calibrated.neighbours import AlignedNeighbours
from spreccc_core.models.calibrated.parameters import Calibration
from spreccc_core.models.calibrated.verdict import BANDS, BandFigures, band_of

__all__ = [
    "BANDS",
    "AlignedNeighbours",
    "BandFigures",
    "CalibratedModel",
    "CalibratedPrediction",
    "Calibration",
    "band_of",
]
