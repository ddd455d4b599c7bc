"""What a component does in its recipe, which depends on its amount and pH."""

from collections.abc import Sequence

from ._component import Component
from ._data import rules
from ._lexicon import Chemical, chemical
from ._units import usual_amount


def is_precipitant(component: Component) -> bool:
    """Whether it is a polymer, an organic or a salt at precipitating strength."""
    substance, limits = chemical(component.name), rules()["precipitant"]
    amount = usual_amount(component)
    if amount is None:
        return substance.kind == "precipitant" or substance.name in limits["without_amount"]
    least = limits["named"].get(substance.name) or limits.get(f"{substance.kind}, {substance.unit}")
    return least is not None and amount >= least


def is_whole(components: Sequence[Component]) -> bool:
    """Whether a solution can grow crystals: it has a precipitant, or is a known low-salt one."""
    if any(map(is_precipitant, components)):
        return True
    for component in components:
        rule = rules()["low_salt"].get(component.name)
        if rule and (usual_amount(component) or 0.0) >= rule["from"]:
            return "beside" not in rule or any(each.name in rule["beside"] for each in components)
    return False


def is_buffer(component: Component) -> bool:
    """Whether it acts as a buffer: 0.1 M sodium acetate pH 4.6 does, 0.2 M with no pH does not."""
    substance = chemical(component.name)
    if substance.kind == "buffer":
        return True
    if not substance.pkas:
        return False
    if component.ph is not None:
        return buffers_at(substance, component.ph)
    dilute = (usual_amount(component) or 0.0) <= rules()["buffer"]["salt_up_to"]
    return substance.kind == "salt" and dilute


def buffers_at(substance: Chemical, ph: float) -> bool:
    reach = rules()["buffer"]["reach"]
    return any(abs(ph - pka) <= reach for pka in substance.pkas)
