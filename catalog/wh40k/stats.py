"""Stats and names as they are written, in a catalogue or a sheet.

A parser returns a value, or raises ValueError with the rest of a sentence about the text.
"""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache

from catalog.text import tidy
from schemas.dice import parse_dice
from schemas.tables import Column, bounds_of
from schemas.weapon_keywords import Keyword, parse_keywords
from schemas.wh40k import MODELS, WEAPONS

NONE = ("-", "n/a", "na", "none")
_NUMBER = re.compile(r"""\+?(-?\d{1,9})(?:[.,]0+)? ?(?:[+"*:_ ]|''|in\b|inch(?:es)?)*""", re.ASCII)
_SMALL_WORDS = {"a", "and", "in", "of", "on", "or", "the", "to", "w", "with"}
_INITIALS = re.compile(r"atv|[ivx]{2,4}|[a-z]{1,2}\d+")
_TAG = re.compile(r"(?i) ?\[(legends?|crucible)\]")
_WORD = re.compile(r"[^\s\-/(\[]+")


def _bounded(column: Column, example: str, none: int | None = None) -> Callable[[str], int]:
    low, high = bounds_of(column) or (0, 0)

    @lru_cache(maxsize=256)
    def parse(text: str) -> int:
        if none is not None and text.lower() in NONE:
            return none
        if not (found := _NUMBER.fullmatch(text.lower())):
            raise ValueError(f"is not a number; write it like {example}")
        if not low <= int(found[1]) <= high:
            raise ValueError(f"is not between {low:g} and {high:g}")
        return int(found[1])

    return parse


def _or_null(parse: Callable[[str], int], *words: str) -> Callable[[str], int | None]:
    @lru_cache(maxsize=256)
    def parse_or_null(text: str) -> int | None:
        return None if re.sub(r"[^\w/-]", "", text.lower()) in words else parse(text)

    return parse_or_null


@lru_cache(maxsize=256)
def dice(text: str) -> str:
    return str(parse_dice(re.sub(r"[.,]0+$|[+*]+$", "", text)))


def ap(text: str) -> int:
    """No weapon improves a save, so `2` can only mean -2."""
    return _signed_ap(f"-{text}" if text[:1].isdigit() else text)


@lru_cache(maxsize=4096)
def keywords(text: str) -> tuple[Keyword, ...]:
    """Each keyword once, in one order."""
    return tuple(sorted({each.name: each for each in parse_keywords(text)}.values()))


_signed_ap = _bounded(WEAPONS.columns["ap"], "-1", none=0)
_save = _bounded(MODELS.columns["save"], "3+", none=7)
roll = _or_null(_bounded(MODELS.columns["invulnerable"], "4+"), *NONE)

MODEL_STATS: Mapping[str, Callable[[str], int]] = {
    "move": _bounded(MODELS.columns["move_in"], '6"', none=0),
    "toughness": _bounded(MODELS.columns["toughness"], "4"),
    "save": lambda text: 7 if text in ("8+", "8") else _save(text),
    "wounds": _bounded(MODELS.columns["wounds"], "2"),
    "leadership": _bounded(MODELS.columns["leadership"], "6+"),
    "oc": _bounded(MODELS.columns["oc"], "1", none=0),
}
WEAPON_STATS: Mapping[str, Callable[[str], int | str | None]] = {
    "range": _or_null(_bounded(WEAPONS.columns["range_in"], '24" or Melee', none=0), "melee"),
    "attacks": dice,
    "skill": _or_null(_bounded(WEAPONS.columns["skill"], "3+ or N/A"), *NONE),
    "strength": dice,
    "ap": ap,
    "damage": dice,
}
"""Both are in the order of a datasheet, and of Statline and Attack."""


@lru_cache(maxsize=1 << 15)
def title(name: str) -> str:
    """One spelling of a name whose capitals drift between versions: `Bolt Rifle`."""

    def capital(word: re.Match[str]) -> str:
        text = word[0].lower()
        if _INITIALS.fullmatch(text):
            return text.upper()
        return text if word.start() and text in _SMALL_WORDS else text[0].upper() + text[1:]

    name = _TAG.sub("", plain(name)).strip("\u27a4\u25ba>*: ")
    return _WORD.sub(capital, name)


@lru_cache(maxsize=1 << 14)
def plain(text: str) -> str:
    """Tidy text without New Recruit's marks for bold and small capitals."""
    return tidy(text.replace("**", "").replace("^^", ""))


@lru_cache(maxsize=1 << 14)
def weapon_of(profile: str) -> str:
    """`Plasma Pistol` for `Plasma Pistol - Supercharge`."""
    return re.split(r" [-\u2014]+ ?|[-\u2014] ", profile)[0].strip() or profile
