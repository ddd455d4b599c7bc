"""Free text to a Recipe, and the lexicon of chemicals behind it."""

from ._behaviour import is_buffer, is_precipitant
from ._component import Component
from ._describe import describe, describe_with_ph
from ._lexicon import Chemical, chemical, chemicals
from ._parser import MAX_RECIPE_LENGTH, parse_recipe
from ._recipe import Drop, Recipe
from ._tokeniser import ZERO_CELSIUS
from ._units import convert, usual_amount
from ._words import find_chemical

__all__ = [
    "MAX_RECIPE_LENGTH",
    "ZERO_CELSIUS",
    "Chemical",
    "Component",
    "Drop",
    "Recipe",
    "chemical",
    "chemicals",
    "convert",
    "describe",
    "describe_with_ph",
    "find_chemical",
    "is_buffer",
    "is_precipitant",
    "parse_recipe",
    "usual_amount",
]
