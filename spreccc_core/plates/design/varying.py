"""Changes to a real condition: to meet the user's wishes, and to search around it."""

from collections.abc import Iterator
from dataclasses import replace

from spreccc_core.chemistry import Component, is_precipitant
from spreccc_core.plates.design.cleaning import Cleaned
from spreccc_core.plates.design.composing import buffers_for
from spreccc_core.plates.design.condition import (
    Components,
    holds_ph,
    in_order,
    main_precipitant,
    ph_of,
    rounded,
)
from spreccc_core.plates.design.wishes import Wishes

# Factors on the precipitant and shifts in pH, the most useful first.
_STEPS = (
    (0.8, 0.0), (1.2, 0.0), (1.0, 0.5), (1.0, -0.5), (0.8, 0.5), (1.2, -0.5), (1.2, 0.5),
    (0.8, -0.5), (0.6, 0.0), (1.4, 0.0), (1.0, 1.0), (1.0, -1.0),
)  # fmt: skip
_FURTHEST_PH = 1.0


def adapted(cleaned: Cleaned, wishes: Wishes) -> Cleaned | None:
    """With another buffer or pH, or without an avoided salt; None if no small change will do."""
    parts, changes = cleaned.components, list(cleaned.changes)
    for part in parts:
        if not wishes.allows(part) and is_precipitant(part):
            return None
        if not wishes.allows(part) and part.ph is None:
            parts = tuple(other for other in parts if other != part)
            changes.append(f"without {part.name}")
    ph = wanted = ph_of(parts)
    if wishes.ph_range:
        low, high = wishes.ph_range
        wanted = min(max(ph or 7.0, low), high)
        if abs(wanted - (ph or 7.0)) > _FURTHEST_PH:
            return None
    if wanted is not None and (wanted != ph or not all(map(wishes.allows, parts))):
        if (moved := _at_ph(parts, wanted, wishes)) is None:
            return None
        parts = moved
        changes.append(f"in {next(part.name for part in parts if part.ph)} at pH {wanted:g}")
    return Cleaned(parts, tuple(changes))


def variations(components: Components, wishes: Wishes) -> Iterator[tuple[Components, str]]:
    """More or less precipitant, at a higher or lower pH, each with what was changed."""
    main, ph = main_precipitant(components), ph_of(components)
    assert main is not None and main.amount is not None
    for factor, shift in _STEPS:
        changed, words = components, []
        if factor != 1:
            varied = replace(main, amount=rounded(main.amount * factor, 2))
            changed = tuple(varied if part == main else part for part in components)
            words.append(f"with {'more' if factor > 1 else 'less'} {main.name}")
        if shift:
            if ph is None or (moved := _at_ph(changed, round(ph + shift, 1), wishes)) is None:
                continue
            changed = moved
            words.append(f"at a {'higher' if shift > 0 else 'lower'} pH")
        if any(map(is_precipitant, changed)):
            yield changed, " ".join(words)


def _at_ph(components: Components, ph: float, wishes: Wishes) -> Components | None:
    """In the same buffer if that can be, or else in a common one."""
    buffer = next((part for part in components if part.ph is not None), None)
    rest: list[Component] = [part for part in components if part != buffer]
    if buffer and wishes.allows(buffer) and holds_ph(buffer.name, ph):
        return in_order([*rest, replace(buffer, ph=ph)])
    if buffer and is_precipitant(buffer):
        rest.append(replace(buffer, ph=None))
    names = {part.name for part in rest}
    for other in buffers_for(ph):
        if wishes.allows(other) and other.name not in names:
            return in_order([*rest, other])
    return None
