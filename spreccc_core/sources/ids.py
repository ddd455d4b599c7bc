"""PDB ids in their short and extended forms."""

import re

_PREFIX = "pdb_0000"


def canonical_key(identifier: str) -> str:
    """One key for every spelling of an id: `1ABC` and `PDB_00001ABC` give `pdb_00001abc`."""
    lowered = identifier.strip().lower()
    return _PREFIX + lowered if len(lowered) == 4 else lowered


def cited_id(identifier: str) -> str:
    """The four-character form that people cite, where there is one."""
    short = re.fullmatch(rf"{_PREFIX}([1-9]\w{{3}})", canonical_key(identifier))
    return short[1].upper() if short else identifier
