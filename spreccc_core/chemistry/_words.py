"""The text between two measurements to tokens, taking the longest known phrase at each place."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from ._data import rules, settings
from ._lexicon import PEG_SIZES, Chemical, chemical
from ._spelling import corrected
from ._token import Token, tidy
from ._vocabulary import begins_a_key, key, meanings

_PLAIN = str.maketrans(
    {"μ": "u", "µ": "u", "º": "°", "˚": "°", "β": "beta-", "α": "alpha-", "γ": "gamma-"}
    | dict.fromkeys("‐‑‒–—−", "-")
    | dict.fromkeys("·•®™", " ")
)

# Spaces, hyphens, slashes and brackets only lead up to an atom, so a phrase runs across them.
_ATOM = re.compile(
    r"""(?P<letters>[^\W\d_]+)
      | (?P<digits>[0-9]+)
      | (?P<stop>;|\.(?=\s|$)|\n[ \r]{0,4}\n)
      | (?P<link>(?<![0-9]),|,(?![0-9])|[&|]|(?<!\()\+|(?<=\s)-(?=\s))
      | (?P<colon>[:=])""",
    re.VERBOSE,
)
_NUMBER = re.compile(r"(\d{1,9}(?:[.,]\d{1,9})?)(?:-(\d{1,9}(?:\.\d{1,9})?))?(?!\d)")
_PEG_SIZE = re.compile(
    r"""(?: (?P<thousands>\d{1,2}(?:[.,]\d{1,2})?)(?!\ k[-/]na)\ ?k(?:da?)?(?!(?!mme|mono|peg)[a-z])
          | (?P<whole>\d{1,2}[,.']\d{3}|\d{1,2},?\ (?:000|350|500)|\d{3,6})
            (?!\d)(?:k\b|\ ?da\b)? )""",
    re.VERBOSE | re.IGNORECASE,
)
_SHORT_PEG = re.compile(r"\bp(?=(?:\d{1,3}00|\d\d50|\d\d?k)(?:\b|mme))", re.IGNORECASE)
_HYDRATE = re.compile(r"(?:[23]\ ?[.,x*]?\ ?)?\d{0,2}\ ?h2[o0]\b", re.IGNORECASE)
_LOCANT = re.compile(r"^[\s(]*[1-9](?:,\d)?$")
_SAFE_CUT = re.compile(r"(?<=\w)(?:[,;] ?$|, (?=VAPOR|vapor|HANGING|SITTING))")
_WELL = re.compile(r"\b[a-h](?:1[0-2]|0?[1-9])\b", re.IGNORECASE)
_GLUED_UNITS = {"mm": 1e-3, "m": 1.0}
_NO_PART_OF_A_NAME = ("qualifier", "basis", "link")
_CATIONS_BEFORE_A_COMMA = ("na", "k", "sodium", "potassium", "ammonium", "magnesium")
_POLYMERS = {"peg": "PEG", "peg_mme": "PEG MME"}
_LONGEST_REMEMBERED = 200  # characters
_LONGEST_PHRASE = 24  # atoms


class _Atom(NamedTuple):
    kind: str
    key: str
    start: int
    end: int


class _Phrase(NamedTuple):
    last: int  # the place of its last atom
    kind: str
    name: str


def find_chemical(spelling: str) -> Chemical | None:
    """The chemical that a name, formula or misspelling stands for, if it names exactly one."""
    tokens = read_words(plain(spelling))
    senses = {(each.kind, each.name) for each in tokens if each.kind not in _NO_PART_OF_A_NAME}
    kind, name = senses.pop() if len(senses) == 1 else ("", "")
    return chemical(name) if kind == "chemical" else None


def plain(text: str) -> str:
    """Replace typographic signs, subscripts and Greek letters by what a keyboard gives."""
    return text if text.isascii() else unicodedata.normalize("NFKC", text.translate(_PLAIN))


def read_words(text: str) -> tuple[Token, ...]:
    if len(text) > _LONGEST_REMEMBERED:
        return _read(text)
    return _remembered(text)


def _read(text: str) -> tuple[Token, ...]:
    # No name runs into the closing comma or the next word of the PDB's appended fields, so the
    # text on either side can be remembered apart, and is met again far more often.
    if (cut := _SAFE_CUT.search(text, 1)) and len(text) <= _LONGEST_REMEMBERED:
        return _remembered(text[: cut.start()]) + _remembered(text[cut.start() :])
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
                found.append(self._letters(atom))
            elif atom.kind == "digits":
                found.append(self._phrase() or self._figures(atom))
            else:
                found.append(self._take(atom.end, atom.kind))
        return found

    def _take(self, end: int, kind: str, name: str = "", low: float = 0, high: float = 0) -> Token:
        token = Token(kind, self.text[self.taken : end], name, low, high)
        self.taken = end
        while self.place < len(self.atoms) and self.atoms[self.place].end <= end:
            self.place += 1
        if self.place < len(self.atoms) and (atom := self.atoms[self.place]).start < end:
            # The token took the start of a word, as the size does in "PEG2kMME".
            rest = self.text[end : atom.end].lower()
            self.atoms[self.place] = atom._replace(key=rest, start=end)
        return token

    def _phrase(self) -> Token | None:
        phrases = self._phrases_at(self.place)
        if not phrases:
            return None
        chosen = phrases[-1]
        # In "HEPES sodium chloride" the longest phrase would take half of the next name.
        if len(phrases) > 1 and phrases[-2].kind == "chemical":
            after = phrases[-2].last + 1
            following = self._phrases_at(after + (self.atoms[after].kind == "link"))
            if following and following[-1].last > chosen.last:
                chosen = phrases[-2]
        return self._take(self.atoms[chosen.last].end, chosen.kind, chosen.name)

    def _phrases_at(self, start: int) -> list[_Phrase]:
        """The known phrases that start at an atom, shortest first."""
        known, spelled, found = meanings(), "", []
        for place in range(start, min(start + _LONGEST_PHRASE, len(self.atoms))):
            atom = self.atoms[place]
            longer = spelled + atom.key
            if longer in known:
                found.append(_Phrase(place, *known[longer]))
            elif not begins_a_key(longer):
                if spelled and self._may_interrupt(place, spelled):
                    continue
                break
            spelled = longer
        return found

    def _may_interrupt(self, place: int, spelled: str) -> bool:
        """As in "amm. sulfate", "Na,K phosphate", "2, 4-pentanediol" or "Na L-glutamate"."""
        atom = self.atoms[place]
        if atom.kind == "letters":
            return atom.key in ("d", "l", "dl", "base") or atom.key.endswith("hydrate")
        if atom.key == ",":
            return spelled[-1].isdigit() or spelled in _CATIONS_BEFORE_A_COMMA
        return atom.key in ("-", ":") or (atom.key == "." and len(spelled) <= 4)

    def _letters(self, atom: _Atom) -> Token:
        known = self._phrases_at(self.place) if len(atom.key) == 1 else None
        if known is not None and (not known or known[-1].last == self.place):
            if well := _WELL.match(self.text, atom.start):
                return self._take(well.end(), "word")
            if short := _SHORT_PEG.match(self.text, atom.start):
                return self._take(short.end(), "peg")
        return self._phrase() or self._take(atom.end, "unknown")

    def _figures(self, atom: _Atom) -> Token:
        if hydrate := _HYDRATE.match(self.text, atom.start):
            return self._take(hydrate.end(), "qualifier")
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
                amount = self._take(
                    word.start + len(unit),
                    "amount",
                    "M",
                    tidy(number.low * scale),
                    tidy(number.high * scale),
                )
                return amount._replace(text=number.text + amount.text)
        return number


def _atom(match: re.Match[str]) -> _Atom:
    return _Atom(match.lastgroup or "", _atom_key(match[0]), *match.span())


@lru_cache(maxsize=20_000)
def _atom_key(written: str) -> str:
    spelled = written.lower()
    return corrected(spelled) if spelled.isalpha() and spelled not in meanings() else spelled


def _join_names(tokens: list[Token]) -> list[Token]:
    """Join the tokens of one name: a PEG and its size, or a salt and its subscript."""
    joined: list[Token] = []
    for token in tokens:
        if token.kind in _POLYMERS:
            token = Token("chemical", token.text, _POLYMERS[token.kind])
        if token.kind == "mme" and len(joined) > 1 and joined[-1].text.strip() in (",", "-"):
            joined.pop()
        last = joined[-1] if joined else None
        if last and (name := _joint_name(last, token)):
            joined[-1] = Token("chemical", last.text + token.text, name)
        elif last and _is_locant(last, token):
            joined[-1] = Token("unknown", last.text + token.text)
        else:
            joined.append(token)
    return [token._replace(kind="unknown") if token.kind == "mme" else token for token in joined]


def _is_locant(number: Token, name: Token) -> bool:
    """The lexicon's "hexanediol" is not the "1,2-hexanediol" that it lacks."""
    if number.kind != "number" or name.kind != "chemical" or chemical(name.name).polymer:
        return False
    return bool(_LOCANT.search(number.text)) and (name.text[0] == "-" or name.text[0].isalpha())


def _joint_name(first: Token, second: Token) -> str | None:
    if first.name == "size" and second.name in _POLYMERS.values():
        return f"{second.name} {first.low:.0f}"
    if first.kind == "mme" and second.name == "size":
        return f"PEG MME {second.low:.0f}"
    if first.kind == "mme" and second.kind == "chemical" and chemical(second.name).polymer:
        return f"PEG MME {chemical(second.name).size or ''}".rstrip()
    if first.kind == "unknown" and second.kind == "chemical":  # as in "potassium ADP"
        counter_ion = key(first.text) in map(key, settings("words.toml")["counter_ion_before"])
        return second.name if counter_ion and not chemical(second.name).ions else None
    if first.kind != "chemical" or len(first.text) > _LONGEST_REMEMBERED:
        return None
    substance = chemical(first.name)
    if substance.polymer:
        if second.kind == "mme":
            return f"PEG MME {substance.size or ''}".rstrip()
        if second.name == "size" and not substance.size:
            return f"{first.name} {second.low:.0f}"
        if not substance.size and (
            second.kind in ("qualifier", "colon") or second.name in _POLYMERS.values()
        ):
            return max(first.name, second.name, key=len)
        return None
    subscript = bool(substance.ions) and second.text.strip(" )") in ("2", "3")
    return first.name if subscript or second.name in rules()["titrants"] else None
