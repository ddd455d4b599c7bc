"""Mass and isoelectric point, as ExPASy's ProtParam defines them."""

from collections import Counter
from collections.abc import Sequence

_WATER_DA = 18.0153
_AVERAGE_RESIDUE_DA = 110.0
_AMBIGUOUS = {"B": "DN", "Z": "EQ", "J": "IL"}


def mass_da(sequence: str) -> float:
    """Average mass of one reduced chain. An unknown residue weighs 110 Da."""
    return _WATER_DA + sum(
        count * _residue_mass(letter) for letter, count in Counter(sequence).items()
    )


def _residue_mass(letter: str) -> float:
    from Bio.Data.IUPACData import protein_weights

    choices = _AMBIGUOUS.get(letter, letter)
    if choices[0] not in protein_weights:
        return _AVERAGE_RESIDUE_DA
    return sum(protein_weights[choice] for choice in choices) / len(choices) - _WATER_DA


def isoelectric_point(chains: Sequence[str]) -> float:
    """The pH at which the chains together carry no charge, by Bjellqvist's pK values.

    Ambiguous and rare residues count as uncharged.
    """
    from Bio.SeqUtils.IsoelectricPoint import IsoelectricPoint

    # Biopython's own search handles one chain and stops at pH 4.05, above many acidic proteins.
    titrations = [IsoelectricPoint(chain) for chain in chains if chain]
    low, high = 0.0, 14.0
    while high - low > 1e-3:
        middle = (low + high) / 2
        if sum(titration.charge_at_pH(middle) for titration in titrations) > 0:
            low = middle
        else:
            high = middle
    return (low + high) / 2
