"""Similarity-based prediction of crystallization conditions. Start at `spreccc_core.api`."""
