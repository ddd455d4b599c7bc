"""Synthetic proteins, entries and banks. None is a real measurement."""

import random
from dataclasses import replace
from datetime import date, timedelta

from spreccc_core.bank import Bank, Provenance
from spreccc_core.sequence import examples
from spreccc_core.sources import Chain, Entry

LYSOZYME = next(iter(examples().values()))
HIS_TAG = "MGSSHHHHHHSSGLVPRGSH"
PEG = "20% PEG 3350, 0.2 M ammonium sulfate, 0.1 M Bis-Tris pH 6.5"
SALT = "1.2 M sodium chloride, 0.1 M sodium acetate pH 4.6"
_RESIDUES = "AAAACDDDEEEFFGGGGHIIIKKKLLLLLMNNPPQQRRRSSSTTTVVVVWYY"


def protein(seed, length=200):
    return "".join(random.Random(f"protein {seed}").choices(_RESIDUES, k=length))


def mutant(sequence, share, seed=0):
    """Change exactly `share` of the residues, but not the five at either end."""
    rng, letters = random.Random(seed), list(sequence)
    for place in rng.sample(range(5, len(letters) - 5), round(share * len(letters))):
        letters[place] = rng.choice([other for other in _RESIDUES if other != letters[place]])
    return "".join(letters)


def entry(name, sequence, text=PEG, year=2010, **fields):
    chains = tuple(map(Chain, sequence.split(":")))
    return Entry(f"synthetic-{name}", chains, details=text, deposited=date(year, 6, 1), **fields)


def bank_of(entries, self_contained=True):
    """By default with a background of its own, however small it is."""
    bank = Bank.build(entries, Provenance("synthetic entries", date(2026, 1, 1)))
    return replace(bank, self_contained=self_contained)


def families(count=40, size=12, seed=0):
    """Families over 2010-2021, in which the closer a member, the likelier the founder's recipe."""
    rng = random.Random(seed)

    def recipe():
        precipitant = rng.choice(
            [f"{rng.randint(10, 30)}% PEG {size}" for size in (400, 3350, 3350, 4000, 8000)]
            + [
                f"{rng.randint(12, 24) / 10} M ammonium sulfate",
                f"{rng.randint(15, 25)}% PEG MME 2000",
            ]
        )
        salt = rng.choice(["magnesium chloride", "lithium sulfate", "ammonium acetate"])
        buffer = rng.choice(["Tris pH 8.5", "HEPES pH 7.5", "MES pH 6.0", "sodium acetate pH 4.6"])
        return f"{precipitant}, 0.{rng.randint(1, 3)} M {salt}, 0.1 M {buffer}"

    entries = []
    for family in range(count):
        founder, text = protein(f"family {family}", 120), recipe()
        for member in range(size):
            close = rng.random() < 0.6
            made = entry(
                f"{family}-{member}",
                mutant(founder, 0.01 if close else 0.12, rng.random()),
                text if close else recipe(),
                temp_k=rng.choice([277, 293, 293]),
                method=rng.choice(["VAPOR DIFFUSION, HANGING DROP"] * 4 + ["MICROBATCH"]),
            )
            day = date(2010, 1, 1) + timedelta(rng.randrange(12 * 365))
            entries.append(replace(made, deposited=day))
    return entries


def write_table(path, entries):
    rows = [
        f'{e.id},{":".join(c.sequence for c in e.chains)},"{e.details}",{e.deposited}'
        for e in entries
    ]
    path.write_text("\n".join(["pdb_id,sequence,details,deposited", *rows]), encoding="utf-8")
    return path
