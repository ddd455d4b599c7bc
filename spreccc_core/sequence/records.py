"""The other things that reading can give, and its limits."""

from dataclasses import dataclass
from typing import Literal

MIN_LENGTH = 10
"""Mash needs two shared 9-mers, and ten residues are the fewest that hold two."""
MAX_LENGTH = 40_000
"""Residues in one record. Human titin has about 36,000."""
MAX_RECORDS = 100_000
MAX_INPUT_BYTES = 50_000_000


@dataclass(frozen=True)
class Refusal:
    """A record that cannot be used. `error` is one line that names the cause."""

    name: str
    error: str


@dataclass(frozen=True)
class Identifier:
    """A PDB id or UniProt accession for the caller to look up.

    `name` is as typed. `value` is in upper case and has no chain suffix, which is in `chain`.
    An extended PDB id is shortened where it has a four-character form.
    """

    name: str
    kind: Literal["pdb", "uniprot"]
    value: str
    chain: str | None = None
