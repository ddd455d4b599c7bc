"""The text between two measurements to tokens, taking the longest known phrase at each place."""

import re
from functools import lru_cache
from typing import NamedTuple

from ._lexicon import PEG_SIZES, Chemical, chemical
from ._spelling import corrected
from ._token import Token
from ._vocabulary import begins_a_key, meanings

# Spaces, hyphens, slashes and brackets only lead up to an atom, so a phrase runs across them.
_ATOM = re.compile(
    r"""(?P<letters>[^\W\d_]+)
      | (?P<digits>[0-9]+)
      | (?P<stop>;|\.(?=\s|$)|\n[ \r]{0,4}\n)
      | (?P<link>(?<![0-9]),|,(?![0-9])|[&|]|(?<!\()\+)
      | (?P<colon>[:=])""",
    re.VERBOSE,
)
_NUMBER = re.compile(r"(\d{1,9}(?:[.,]\d{1,9})?)(?:-(\d{1,9}(?:\.\d{1,9})?))?(?!\d)")
_PEG_SIZE = re.compile(
    r"""(?: (?P<thousands>\d{1,2}(?:[.,]\d{1,2})?)\ ?k(?:da?)?(?![a-z]{4})
          | (?P<whole>\d{1,2}[,.']\d{3}|\d{1,2},?\ (?:000|350|500)|\d{3,6})(?!\d)(?:k\b|\ ?da\b)? )""",
    re.VERBOSE | re.IGNORECASE,
)
_GLUED_UNITS = {"mm": 1e-3, "m": 1.0}
_POLYMERS = {"peg": "PEG", "peg_mme": "PEG MME"}
_LONGEST_REMEMBERED = 200


class _Atom(NamedTuple):
    kind: str
    key: str
    start: int
    end: int


def find_chemical(spelling: str) -> Chemical | None:
    """The chemical that a name, formula or misspelling stands for, if it names exactly one."""
    tokens = [token for token in read_words(spelling) if token.kind not in ("qualifier", "link")]
    if {(token.kind, token.name) for token in tokens[1:]} - {("chemical", "hydrochloric acid")}:
        return None
    return chemical(tokens[0].name) if tokens and tokens[0].kind == "chemical" else None


def read_words(text: str) -> tuple[Token, ...]:
    return _remembered(text) if len(text) <= _LONGEST_REMEMBERED else _read(text)


def _read(text: str) -> tuple[Token, ...]:
    return tuple(_join_names(_Reader(text).tokens()))


_remembered = lru_cache(maxsize=30_000)(_read)


class _Reader:
    def __init__(self, text: str) -> None:
        self.text = text
        self.atoms = [_atom(match) for match in _ATOM.finditer(text)]
        self.place = 0  # the next atom
        self.taken = 0  # the next character

    def tokens(self) -> list[Token]:
        found = []
        while self.place < len(self.atoms):
            atom = self.atoms[self.place]
            if atom.kind == "letters":
                found.append(self._phrase() or self._take(atom.end, "unknown"))
            elif atom.kind == "digits":
                found.append(self._phrase() or self._figures(atom))
            else:
                found.append(self._take(atom.end, atom.kind))
        return found

    def _take(self, end: int, kind: str, name: str = "", low: float = 0, high: float = 0) -> Token:
        token = Token(kind, self.text[self.taken : end], name, low, high)
        self.taken = end
        while self.place < len(self.atoms) and self.atoms[self.place].start < end:
            self.place += 1
        return token

    def _phrase(self) -> Token | None:
        known, spelled, longest = meanings(), "", None
        for place in range(self.place, len(self.atoms)):
            atom = self.atoms[place]
            if atom.kind == "colon" or (atom.key == "." and len(spelled) <= 4):  # "amm. sulfate"
                continue
            spelled += atom.key
            if spelled in known:
                longest = atom.end, *known[spelled]
            elif not begins_a_key(spelled):
                break
        return self._take(*longest) if longest else None

    def _figures(self, atom: _Atom) -> Token:
        if size := _PEG_SIZE.match(self.text, atom.start):
            if size["thousands"]:
                value = round(float(size["thousands"].replace(",", ".")) * 1000)
            else:
                value = int(re.sub(r"\D", "", size["whole"]))
            if value in PEG_SIZES and size[0][0] != "0":
                return self._take(size.end(), "number", "size", value, value)
        number = _NUMBER.match(self.text, atom.start)
        if not number:
            return self._take(atom.end, "unknown")
        low, high = float(number[1].replace(",", ".")), float(number[2] or 0)
        token = self._take(number.end(), "number", "", low, max(low, high))
        return self._with_glued_unit(token)

    def _with_glued_unit(self, number: Token) -> Token:
        """Read "0.1MTris" as an amount, leaving the name for the next token."""
        if self.place == len(self.atoms) or begins_a_key(self.atoms[self.place].key):
            return number
        word = self.atoms[self.place]
        for unit, scale in _GLUED_UNITS.items():
            rest = word.key.removeprefix(unit)
            if rest != word.key and len(rest) > 1 and begins_a_key(rest):
                self.taken = word.start + len(unit)
                self.atoms[self.place] = word._replace(key=rest, start=self.taken)
                low, high = round(number.low * scale, 12), round(number.high * scale, 12)
                return Token("amount", number.text + unit, "M", low, high)
        return number


def _atom(match: re.Match[str]) -> _Atom:
    key = match[0].lower()
    if match.lastgroup == "letters" and key not in meanings():
        key = corrected(key)
    return _Atom(match.lastgroup or "", key, *match.span())


def _join_names(tokens: list[Token]) -> list[Token]:
    """Join the tokens of one name: a PEG and its size, or a salt and its subscript."""
    joined: list[Token] = []
    for token in tokens:
        if token.kind in _POLYMERS:
            token = Token("chemical", token.text, _POLYMERS[token.kind])
        last = joined[-1] if joined else None
        if last and (name := _joint_name(last, token)):
            joined[-1] = Token("chemical", last.text + token.text, name)
        else:
            joined.append(token)
    return [token._replace(kind="unknown") if token.kind == "mme" else token for token in joined]


def _joint_name(first: Token, second: Token) -> str | None:
    if first.name == "size" and second.name in _POLYMERS.values():
        return f"{second.name} {first.low:.0f}"
    if first.kind != "chemical" or len(first.text) > _LONGEST_REMEMBERED:
        return None
    substance = chemical(first.name)
    if substance.polymer:
        if second.kind == "mme":
            return f"PEG MME {substance.size or ''}".rstrip()
        if second.name == "size" and not substance.size:
            return f"{first.name} {second.low:.0f}"
        if not substance.size and (second.kind == "qualifier" or second.name in _POLYMERS.values()):
            return max(first.name, second.name, key=len)
    elif second.kind == "number" and substance.ions and second.text.strip(" )") in ("2", "3"):
        return first.name
    elif second.name in ("hydrochloric acid", "sodium hydroxide", "potassium hydroxide"):
        return first.name
    return None
