"""The pieces into which a text is cut."""

from typing import NamedTuple


class Token(NamedTuple):
    """A piece of text and its meaning.

    Kinds with figures: amount, number, ph, temperature, ratio, volume. For words: chemical,
    unknown, and the groups of `words.toml`. For punctuation: link, colon, stop.
    """

    kind: str
    text: str  # as written, with the spaces and hyphens before it
    name: str = ""  # a chemical's canonical name, or an amount's unit
    low: float = 0.0
    high: float = 0.0

    @property
    def middle(self) -> float:
        return tidy((self.low + self.high) / 2)


EDGE = Token("edge", "")


def tidy(value: float) -> float:
    """Drop the binary noise that scaling leaves, so that 100 mM equals 0.1 M."""
    return round(value, 12)
