"""Abilities as players list them: `Command; Transport 2; Penetrating (+3)`."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from catalog.epic.vocabulary import ABILITY_NAMES, NONE, word

_NUMBERED = re.compile(r"(.*[^\s:=(+\d-])[\s:=(+-]*(\d{1,3})(?: stands?)?\)?", re.ASCII)
MAX_NAME = 200


class Ability(NamedTuple):
    name: str
    amount: int | None = None

    def __str__(self) -> str:
        return self.name if self.amount is None else f"{self.name} {self.amount}"


type Abilities = tuple[Ability, ...]


@lru_cache(maxsize=4096)
def parse_ability(text: str) -> Ability:
    """One ability, under its own name if it goes by several."""
    if len(text) > MAX_NAME:
        raise ValueError(f"has an ability name past the limit of {MAX_NAME} characters")
    text = " ".join(re.sub("[;,]", " ", text).split()).strip(" .")
    text = ABILITY_NAMES.get(word(text), text)
    if numbered := _NUMBERED.fullmatch(text):
        name = numbered[1]
        own = ABILITY_NAMES.get(word(name), name)
        return Ability(name if _NUMBERED.fullmatch(own) else own, int(numbered[2]))
    return Ability(text)


def phrases(text: str) -> list[str]:
    """The items of a list that is separated by semicolons or commas."""
    items = (item.strip(" .") for item in re.split("[;,]", text))
    return [item for item in items if item and word(item) not in NONE]


def parse_abilities(text: str) -> Abilities:
    return gathered(map(parse_ability, phrases(text)))


def gathered(abilities: Iterable[Ability]) -> Abilities:
    """Abilities in order of name, each once. Two numbers for one ability are an error."""
    found: dict[str, Ability] = {}
    for ability in abilities:
        earlier = found.setdefault(word(ability.name), ability)
        if earlier.amount is None:
            found[word(ability.name)] = ability
        elif ability.amount not in (None, earlier.amount):
            raise ValueError(f"gives both {earlier} and {ability}; keep one")
    return tuple(sorted(found.values()))
