"""How often a metal motif in the sequence meant that metal in the reservoir."""

import numpy as np

from spreccc_core.arrays import Flags, Integers
from spreccc_core.bank import Bank
from spreccc_core.chemistry import chemical
from spreccc_core.models.site_hints import SiteFigures, sites_of
from spreccc_core.sequence import Construct
from spreccc_core.sequence.metal_sites import MOTIFS


def uses_metal(bank: Bank, metal: str) -> Flags:
    """Flag the records with any salt of `metal` in the reservoir."""
    conditions = bank.conditions
    salts = np.array([metal in chemical(name).ions for name in conditions.names], dtype=bool)
    return conditions.per_record(salts[conditions.chemical]) > 0


def site_figures(bank: Bank, rows: Integers, period: str) -> dict[str, SiteFigures]:
    """Each distinct sequence among `rows` counts once."""
    rows = rows[bank.conditions.has_chemistry[rows]]
    rows = rows[np.unique(bank.passengers.longest[rows], return_index=True)[1]]
    constructs = (Construct.of(*chains) for chains in bank.column("chains", rows))
    motifs = [{site.motif for _, site in sites_of(construct)} for construct in constructs]
    figures = {}
    for motif, (metal, _) in MOTIFS.items():
        used, hinted = uses_metal(bank, metal)[rows], np.array([motif in each for each in motifs])
        if hinted.any():
            shares = float(used[hinted].mean()), float(used.mean())
            figures[motif] = SiteFigures(int(hinted.sum()), period, *shares)
    return figures
