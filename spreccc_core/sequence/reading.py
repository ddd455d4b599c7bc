"""Pasted text to records."""

from spreccc_core.errors import InputError
from spreccc_core.sequence.construct import Construct
from spreccc_core.sequence.records import Identifier, Refusal


def read_records(text: str) -> list[Construct | Refusal | Identifier]:
    """One item for each record, in order."""
    text = text.strip("\ufeff \r\n")
    if not text:
        raise InputError("No sequence was given.")
    blocks = text[1:].split("\n>") if text.startswith(">") else ["query\n" + text]
    return [
        Construct.of(*"".join(body.upper().split()).split(":"), name=name.strip())
        for name, _, body in (block.partition("\n") for block in blocks)
    ]
