"""Well-known proteins to try."""

from spreccc_core.resources import shipped


def examples() -> dict[str, str]:
    """The sequences of `data/examples.fasta` by name, hen lysozyme first."""
    text = shipped("data", "examples.fasta").read_text(encoding="utf-8")
    records = (block.splitlines() for block in text.split(">")[1:])
    return {name: "".join(lines) for name, *lines in records}
