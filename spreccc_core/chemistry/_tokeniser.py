"""Text to tokens: find the measurements, then read the words that lie between them."""

import re
import unicodedata
from functools import lru_cache

from ._token import Token, tidy
from ._words import read_words

_PLAIN = str.maketrans(
    {"μ": "u", "µ": "u", "º": "°", "˚": "°", "β": "beta-", "α": "alpha-", "γ": "gamma-"}
    | dict.fromkeys("‐‑‒–—−", "-")
    | dict.fromkeys("·•®™", " ")
)

# Every repeat is bounded, so that no pattern can take more than linear time.
_GAP = r"\s{0,4}"
_NUMBER = r"""(?:
    \d{1,3}(?:\.\d{1,9})?e-\d{1,2}
  | \d{1,3}\.\d{1,12} | 0\.\ \d{1,3}
  | (?<![a-z])\d{1,2},\d{1,3}(?![\d.])      # a decimal comma, unless a formula ends there
  | \d{1,5}(?!\d)\.?
  | (?<![\w)])\.\d{1,6}
)"""
_TO = rf"{_GAP}(?:-{{1,2}}|~|to|or){_GAP}"
_BASIS = r"""(?:
    (?:w|wt|weight|m|v|vol|volume)\.?\ ?(?:/|:|\\|per)\ ?(?:volume|vol|v|weight|wt|w)\.?
  | (?:wv|vv|saturated|saturation|satd|sat)\b\.?
)"""
_PERCENT = r"(?:%|per\ ?cent)"
_UNIT = rf"""(?:
    {_PERCENT}(?:{_GAP}(?:of\ )?[(\[]?\ ?{_BASIS}(?:\ ?[)\]])?)?
  | [(\[]?{_BASIS}[)\]]?(?:{_GAP}%)?
  | (?:mg|ug|g)\ ?(?:/|per)\ ?(?:ml|ul|l)\b | mg[\ .]?ml(?:\ ?-1)?
  | (?:milli|micro|nano|m|u|n)?-?(?:molar|mol(?:e|es)?(?:/l)?|m)(?![a-z])
  | (?:milli|micro)\ m\b
)"""
_PH = rf"(?:\d{{1,2}}\.\ ?\d{{1,3}}|\d{{1,2}},\d{{1,2}}(?![.\d])|\d{{1,3}})(?!\.?\d|{_GAP}{_UNIT})"
_DEGREES = r"(?:°|deg(?:rees?)?\.?|o(?=c))"
_SCALE = rf"(?:{_DEGREES}?\ ?(?:celsius|celcius|centigrade|kelvin|c|k|f)|{_DEGREES})(?![a-z\d])"
_DEGREE = r"\d{1,4}(?:\.\d{1,3})?"
_MEASUREMENT = re.compile(
    rf"""(?=[\d.pt])(?:
      (?P<ph>
        ph{_GAP}(?:[=:~(]|of|at|was|is|range|around|about|adjusted\ to)?{_GAP}
        (?P<ph_low>{_PH}|\d{{1,2}}(?:\.\d{{1,2}})?(?=[\s,;]))(?:{_TO}(?:ph\ ?)?(?P<ph_high>{_PH}))?)
    | (?P<temperature>
        \b(?:temperature|temp\.?|t(?=\ ?=)){_GAP}(?:[=:]|of|was)?{_GAP}
        (?P<stated>-?{_DEGREE})(?:{_TO}(?P<stated_high>{_DEGREE}))?
        (?:{_GAP}(?P<stated_scale>{_SCALE}))?)
    | (?<!\d)(?:
        (?P<amount>
          (?!(?<=[a-z])\d{{1,5}}\s)         # the digit that ends a formula is no amount
          (?:(?<![a-z])(?P<low>{_NUMBER})(?:{_GAP}(?P<low_unit>{_UNIT}))?{_TO})?
          (?P<high>{_NUMBER}){_GAP}-?(?P<unit>{_UNIT}))
      | (?<![a-z.])(?:
          (?P<degrees>
            (?<!\d,)(?=[123]\d\d\b|[123]\d\dk|[^k]{{1,9}}?[c°df])
            (?P<bare>{_DEGREE})(?:{_TO}(?P<bare_high>{_DEGREE}))?{_GAP}(?P<scale>{_SCALE}))
        | (?P<volume>
            (?P<size>{_NUMBER}){_GAP}-?(?P<prefix>u|n|m|micro|mikro|nano)[\ -]?l(?:it[er]{{2}}s?)?\b)
        | (?P<ratio>(?P<left>\d(?:\.\d{{1,2}})?)\ ?:\ ?(?P<right>\d(?:\.\d{{1,2}})?)(?![\d%]|\.\d))
    )))""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_MOLAR_SCALES = {"milli": 1e-3, "micro": 1e-6, "nano": 1e-9, "mm": 1e-3, "um": 1e-6, "nm": 1e-9}
_MASS_SCALES = {"ug/ml": 1e-3, "mg/l": 1e-3, "ug/l": 1e-6, "g/ml": 1e3, "mg/ul": 1e3, "g/ul": 1e6}
_MICROLITRES = {"n": 1e-3, "nano": 1e-3, "m": 1e3}
_ZERO_CELSIUS = 273.15
# A range such as "400-30%" is a PEG's size and then its amount.
_STEEPEST_FALLING_RANGE = 3


def tokenise(text: str) -> list[Token]:
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text.translate(_PLAIN))
    tokens: list[Token] = []
    position = 0
    for match in _MEASUREMENT.finditer(text):
        start, token = _measurement(match)
        tokens += read_words(text[position:start])
        tokens.append(token)
        position = match.end()
    tokens += read_words(text[position:])
    return tokens


def _measurement(match: re.Match[str]) -> tuple[int, Token]:
    """Where the measurement starts, and its token."""
    text = " " + match[0]
    match match.lastgroup:
        case "amount":
            return _amount(match)
        case "ph":
            low = _figure(match["ph_low"])
            token = Token("ph", text, "", low, _figure(match["ph_high"] or match["ph_low"]))
        case "temperature":
            token = _temperature(
                text, "stated", *match.group("stated", "stated_high", "stated_scale")
            )
        case "degrees":
            token = _temperature(text, "", *match.group("bare", "bare_high", "scale"))
        case "volume":
            size = _figure(match["size"]) * _MICROLITRES.get(match["prefix"].lower(), 1.0)
            token = Token("volume", text, "", size, size)
        case _:
            token = Token("ratio", text, "", float(match["left"]), float(match["right"]))
    return match.start(), token


def _amount(match: re.Match[str]) -> tuple[int, Token]:
    unit, scale = _unit(match["unit"])
    low = high = tidy(_figure(match["high"], scale) * scale)
    start = match.start()
    if match["low"]:
        low_unit, low_scale = _unit(match["low_unit"] or match["unit"])
        first = tidy(_figure(match["low"], low_scale) * low_scale)
        if first > _STEEPEST_FALLING_RANGE * high or low_unit[0] != unit[0]:
            start = match.start("high")
        else:
            low, high = sorted((first, high))
    return start, Token("amount", " " + match.string[start : match.end()], unit, low, high)


def _figure(written: str, scale: float = 1.0) -> float:
    if scale < 1 and re.fullmatch(r"[1-9],\d00", written):  # 1,200 mM has no decimal comma
        return float(written.replace(",", ""))
    return float(written.replace(",", ".").replace(" ", ""))


@lru_cache(maxsize=1024)
def _unit(written: str) -> tuple[str, float]:
    """The unit, and the factor that takes a written figure to it."""
    unit = re.sub(r"[\s()\[\].%-]|per ?cent|of", "", written.lower())
    unit = re.sub(r"per|[:\\]", "/", unit)
    if not unit:
        return "%", 1.0
    if unit.startswith("sat"):
        return "% sat", 1.0
    if unit.startswith(("mg", "ug", "g")):
        return "mg/mL", _MASS_SCALES.get(unit, 1.0)
    if unit.startswith(("w", "v", "m/")):
        solute, _, solution = unit.partition("/")
        if solute.startswith("v"):
            return ("%" if solution.startswith("w") else "% v/v"), 1.0
        return ("% w/w" if solution.startswith("w") else "% w/v"), 1.0
    return "M", next((by for prefix, by in _MOLAR_SCALES.items() if unit.startswith(prefix)), 1.0)


def _temperature(text: str, name: str, low: str, high: str | None, scale: str | None) -> Token:
    value = (float(low) + float(high or low)) / 2
    scale = (scale or "").lower()
    if scale.endswith("f"):
        value = (value - 32) / 1.8
    elif "k" in scale or ("c" not in scale and value > 200):
        value -= _ZERO_CELSIUS
    return Token("temperature", text, name, round(value, 2), round(value, 2))
