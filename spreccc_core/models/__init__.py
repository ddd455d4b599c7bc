"""A construct to a prediction, by any of the models."""

from spreccc_core.models.baseline import BaselineModel
from spreccc_core.models.calibrated import CalibratedModel, CalibratedPrediction
from spreccc_core.models.catalogue import MODELS, load_model
from spreccc_core.models.density import Density, Estimate, check_level
from spreccc_core.models.interface import Model, Neighbours, NotFittedError, Prediction
from spreccc_core.models.published import PublishedModel
from spreccc_core.models.ranking import Suggestion

__all__ = [
    "MODELS",
    "BaselineModel",
    "CalibratedModel",
    "CalibratedPrediction",
    "Density",
    "Estimate",
    "Model",
    "Neighbours",
    "NotFittedError",
    "Prediction",
    "PublishedModel",
    "Suggestion",
    "check_level",
    "load_model",
]
