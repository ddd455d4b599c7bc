"""Splits, metrics, and the tables behind the Evaluation page. `run.evaluate` makes them."""

from spreccc_core.evaluation.tables import Evaluation

__all__ = ["Evaluation"]
