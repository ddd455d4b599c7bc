"""The screens that a lab has imported."""

from dataclasses import asdict, replace
from pathlib import Path

from spreccc_core.chemistry import Component
from spreccc_core.errors import InputError
from spreccc_core.locking import locked
from spreccc_core.plates.screens import Screen, ScreenWell, shipped_screens
from spreccc_core.storage import read_json, unreadable, write_json

_KIND, _VERSION = "screens", 1
MAX_NAME_LENGTH = 100


def tidy_name(name: str, what: str) -> str:
    """One printable line."""
    tidy = " ".join("".join(c if c.isprintable() else " " for c in name).split())
    if not 0 < len(tidy) <= MAX_NAME_LENGTH:
        raise InputError(f"Give the {what} a name of 1 to {MAX_NAME_LENGTH} characters.")
    return tidy


def with_screen(imported: list[Screen], screen: Screen) -> list[Screen]:
    """The list with one more. A name that is taken is refused, so nothing is overwritten."""
    name = tidy_name(screen.name, "screen")
    if any(held.name.casefold() == name.casefold() for held in (*shipped_screens(), *imported)):
        raise InputError(f'There is already a screen called "{name}". Give this one another name.')
    return [*imported, replace(screen, name=name)]


class SavedScreens:
    def __init__(self, path: Path) -> None:
        self.path = path

    def all(self) -> list[Screen]:
        """The shipped screens, then the lab's."""
        return [*shipped_screens(), *self.imported()]

    def imported(self) -> list[Screen]:
        if not self.path.exists():
            return []
        try:
            return [
                Screen(
                    screen["name"],
                    tuple(
                        ScreenWell(well["name"], tuple(Component(**c) for c in well["components"]))
                        for well in screen["wells"]
                    ),
                    screen["credit"],
                    tuple(screen["left_out"]),
                )
                for screen in read_json(self.path, _KIND, _VERSION)
            ]
        except (KeyError, TypeError) as error:
            raise unreadable(self.path, _KIND) from error

    def add(self, screen: Screen) -> None:
        with locked(self.path):
            self._write(with_screen(self.imported(), screen))

    def remove(self, name: str) -> None:
        with locked(self.path):
            held = self.imported()
            kept = [screen for screen in held if screen.name.casefold() != name.casefold()]
            if len(kept) == len(held):
                raise InputError(f'The lab has imported no screen called "{name}".')
            self._write(kept)

    def _write(self, screens: list[Screen]) -> None:
        write_json(self.path, _KIND, _VERSION, [asdict(screen) for screen in screens])
