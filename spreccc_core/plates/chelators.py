"""Wells that could strip a metal from the protein."""

from dataclasses import replace

from spreccc_core.chemistry import chemical
from spreccc_core.models.site_hints import sites_of
from spreccc_core.plates.plate import Plate, Well
from spreccc_core.sequence import Construct

_CHELATORS = ("EDTA", "EGTA")


def with_chelator_warnings(plate: Plate) -> Plate:
    """Only a warning, since a motif is only a hint that there is a metal."""
    if not plate.sequence:
        return plate
    sites = sites_of(Construct.of(*plate.sequence.split(":")))
    hints = " or ".join(dict.fromkeys(f"{site.metal} ({site.motif})" for _, site in sites))

    def warned(well: Well) -> Well:
        names = (part.name for part in well.components)
        chelators = [
            name for name in names if name in _CHELATORS or "citrate" in chemical(name).ions
        ]
        if not (hints and chelators):
            return well
        warning = f"Chelator ({', '.join(chelators)}): could strip any {hints} from the protein."
        return replace(well, warnings=tuple(dict.fromkeys([*well.warnings, warning])))

    return replace(plate, wells=tuple(map(warned, plate.wells)))
