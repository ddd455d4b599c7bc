"""mmCIF files as entries."""

import gzip
import re
import zlib
from pathlib import Path
from typing import Any

from spreccc_core.errors import InputError
from spreccc_core.sources import deposition
from spreccc_core.sources.deposition import day, number, text
from spreccc_core.sources.entry import Chain, Entry
from spreccc_core.sources.reading import Reading, Rejected
from spreccc_core.sources.temperatures import as_kelvin

MAX_BYTES = 1_000_000_000

_SUFFIXES = (".cif", ".mmcif", ".cif.gz", ".mmcif.gz")
_ORGANISM_ITEMS = (
    ("entity_src_gen", "pdbx_gene_src_scientific_name"),
    ("entity_src_nat", "pdbx_organism_scientific"),
    ("pdbx_entity_src_syn", "organism_scientific"),
)
# What refinement programs and the deposition system write before an id is issued.
_NO_ID = {"xxxx", "unnamed", "unknown", "default", "model", "structure", "phenix", "refmac"}


def is_mmcif(path: Path) -> bool:
    """Whether the file is named as mmCIF."""
    return path.name.lower().endswith(_SUFFIXES)


def read_mmcif(path: Path, *, own: bool = False, where: str | None = None) -> Reading:
    """Read each structure in a file. A file that is not mmCIF raises `InputError`."""
    blocks = list(_document(path))
    # Refinement programs append blocks of ligand restraints.
    structures = [block for block in blocks if _rows(block, "entity_poly")] or blocks[:1]
    if not structures:
        raise InputError("it is empty")
    reading = Reading()
    for block in structures:
        try:
            reading.entries.append(deposition.usable(_entry(block, path, own)))
        except InputError as error:
            suffix = f", data_{block.name}" if len(structures) > 1 else ""
            reading.rejected.append(Rejected((where or path.name) + suffix, str(error)))
    return reading


def _document(path: Path) -> Any:
    from gemmi import cif

    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as stream:
            content = b"" if path.stat().st_size > MAX_BYTES else stream.read(MAX_BYTES + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError("it is damaged or is not a gzip file") from None
    except OSError as error:
        raise InputError(f"it cannot be read ({error.strerror})") from None
    if max(len(content), path.stat().st_size) > MAX_BYTES:
        raise InputError(f"it holds over {MAX_BYTES // 10**6} MB; remove its coordinates")
    try:
        return cif.read_string(content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError("it is not UTF-8 text; save it as UTF-8") from None
    except (ValueError, RuntimeError) as error:
        reason = " ".join(str(error).removeprefix("string:").removeprefix("data:").split())
        raise InputError(f"it is not valid mmCIF ({reason[:120]})") from None


def _rows(block: Any, category: str) -> list[dict[str, str | None]]:
    items = block.get_mmcif_category(f"_{category}.")
    return [
        {name.lower(): text(value) for name, value in zip(items, values, strict=True)}
        for values in zip(*items.values(), strict=True)
    ]


def _values(block: Any, category: str, item: str) -> list[str]:
    return [value for row in _rows(block, category) if (value := row.get(item))]


def _first(block: Any, *paths: tuple[str, str]) -> str | None:
    return next((value for path in paths for value in _values(block, *path)), None)


def _entry(block: Any, path: Path, own: bool) -> Entry:
    identifier = _first(block, ("entry", "id")) or block.name
    if not identifier.strip() or identifier.lower() in _NO_ID:
        identifier = Path(path.name.removesuffix(".gz")).stem
    revised = [
        *_values(block, "pdbx_audit_revision_history", "revision_date"),
        *_values(block, "database_PDB_rev", "date"),
    ]
    deposited = _first(
        block,
        ("pdbx_database_status", "recvd_initial_deposition_date"),
        ("database_PDB_rev", "date_original"),
    )
    resolution = _first(block, ("refine", "ls_d_res_high"), ("reflns", "d_resolution_high"))
    entry = Entry(
        id=identifier,
        chains=_chains(block),
        deposited=day(deposited),
        released=min(filter(None, map(day, revised)), default=None),
        title=_first(block, ("struct", "title")),
        resolution=number(resolution),
        space_group=_first(
            block, ("symmetry", "space_group_name_h-m"), ("space_group", "name_h-m_alt")
        ),
        own=own,
        **deposition.growth_fields(_rows(block, "exptl_crystal_grow")),
    )
    if own:
        as_kelvin(entry.temp_k, "k", strict=True)
    return entry


def _chains(block: Any) -> tuple[Chain, ...]:
    molecules = {row.get("id"): row.get("pdbx_description") for row in _rows(block, "entity")}
    organisms: dict[str | None, str] = {}
    for category, item in _ORGANISM_ITEMS:
        for row in _rows(block, category):
            if organism := row.get(item):
                organisms.setdefault(row.get("entity_id"), organism)
    chains = []
    for row in _rows(block, "entity_poly"):
        if (row.get("type") or "").lower().startswith("polypeptide"):
            entity = row.get("entity_id")
            sequence = row.get("pdbx_seq_one_letter_code_can") or _from_residues(block, row)
            chains.append(Chain(sequence, molecules.get(entity), organisms.get(entity)))
    return deposition.distinct_chains(chains)


def _from_residues(block: Any, polymer: dict[str, str | None]) -> str:
    """The sequence of a file that lacks the canonical one, as refinement programs write them."""
    if code := polymer.get("pdbx_seq_one_letter_code"):
        return re.sub(r"\((\w+)\)", lambda match: deposition.parent_letter(match[1]), code)
    by_position: dict[str | None, str] = {}
    for row in _rows(block, "entity_poly_seq"):
        if row.get("entity_id") == polymer.get("entity_id"):
            by_position.setdefault(row.get("num"), row.get("mon_id") or "UNK")
    return "".join(map(deposition.parent_letter, by_position.values()))
