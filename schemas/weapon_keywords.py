"""Warhammer 40,000 weapon keywords, as people write them: `Sustained Hits D3, Anti-Vehicle 4+`."""

import re
from functools import lru_cache
from typing import NamedTuple

from schemas.dice import parse_dice
from schemas.names import slug

PLAIN = (
    "Assault",
    "Close-quarters",
    "Conversion",
    "Devastating Wounds",
    "Extra Attacks",
    "Hazardous",
    "Heavy",
    "Ignores Cover",
    "Indirect Fire",
    "Lance",
    "Lethal Hits",
    "One Shot",
    "Pistol",
    "Precision",
    "Psychic",
    "Torrent",
    "Twin-linked",
)
NUMBERED = ("Cleave", "Melta", "Rapid Fire", "Sustained Hits")
"""These need a number. Blast may have one."""
KNOWN = (*PLAIN, *NUMBERED, "Blast")
ANTI = "Anti-"

_SPELLINGS = {slug(name).replace("-", ""): name for name in KNOWN}
_VALUE = re.compile(r"(?i)(?<![^\s:])\(?((?:\d*D)?\d+(?: ?\+ ?\d+)?)\+?\)?$")
_ANTI = re.compile(r"(?i)anti[- ]+(\S.*)")


class Keyword(NamedTuple):
    name: str
    """Its usual spelling, without its number. One that is not known stays as written."""
    value: str | None = None
    """Its number in dice notation; None if it was left out."""

    @property
    def lacks_number(self) -> bool:
        return self.value is None and (self.name in NUMBERED or self.name.startswith(ANTI))


@lru_cache(maxsize=4096)
def parse_keywords(text: str) -> tuple[Keyword, ...]:
    """The keywords in a list. `Anti-Monster/Vehicle 4+` is two of them."""
    parts = (" ".join(part.split()) for part in re.split(r"[,;\[\]]", text))
    found = (keyword for part in parts if part.strip("-") for keyword in _keywords(part))
    return tuple(dict.fromkeys(found))


def _keywords(text: str) -> list[Keyword]:
    name, value = text, None
    if number := _VALUE.search(text):
        try:
            name, value = text[: number.start()].strip(" :"), str(parse_dice(number[1]))
        except ValueError:
            return [Keyword(text)]
    if anti := _ANTI.fullmatch(name):
        targets = filter(None, map(str.strip, anti[1].split("/")))
        return [Keyword(ANTI + target.title(), value) for target in targets]
    if known := _SPELLINGS.get(slug(name).replace("-", "")):
        return [Keyword(known, value)]
    return [Keyword(text)]
