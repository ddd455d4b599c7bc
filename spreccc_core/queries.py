"""Pasted text to constructs, with ids looked up."""

from dataclasses import replace

from spreccc_core.bank import Bank
from spreccc_core.sequence import Construct, Identifier, Refusal, read_records

Query = Construct | Refusal


def read_queries(text: str, bank: Bank) -> list[Query]:
    """A construct for each record of `text`, in order; a record that cannot be used is refused."""
    return [
        _look_up(record, bank) if isinstance(record, Identifier) else record
        for record in read_records(text)
    ]


def _look_up(identifier: Identifier, bank: Bank) -> Query:
    if identifier.kind == "uniprot":
        return Refusal(identifier.name, f"{identifier.value} is a UniProt accession.")
    records = bank.records(bank.rows_with_id(identifier.value))
    if not records:
        return Refusal(
            identifier.name,
            f"{identifier.value} is a PDB id that this bank does not hold. Paste its sequence.",
        )
    note = f"The sequence is that of {identifier.value} in the bank."
    return replace(Construct.of(*records[0].chains, name=identifier.name), notes=(note,))
