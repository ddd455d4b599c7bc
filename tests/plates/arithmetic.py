"""What every mixed well must satisfy."""

from collections import Counter

from pytest import approx


def check_volumes(well, volume, least):
    wanted, given = Counter(), Counter()
    for part in well.components:
        wanted[part.name, part.unit] += part.amount
    for portion in well.pipette:
        assert portion.ul >= least
        given[portion.stock.name, portion.stock.unit] += (
            portion.stock.strength * portion.ul / volume
        )
    assert dict(given) == approx(dict(wanted))
    assert well.water_ul == 0 or well.water_ul >= least
    assert well.water_ul + sum(portion.ul for portion in well.pipette) == approx(volume)
