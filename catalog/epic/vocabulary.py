"""The words that Epic's stat lines may use."""

import tomllib
from pathlib import Path

from schemas.epic import TYPES
from schemas.names import slug

_WORDS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def word(text: str) -> str:
    """What is left of a name without letter case, spaces or punctuation."""
    return slug(text).replace("-", "") or text


def _by_word(table: dict[str, str]) -> dict[str, str]:
    return {word(name): meaning for name, meaning in table.items()}


NONE = frozenset(map(word, _WORDS["none"]))
UNARMED = NONE | frozenset(map(word, _WORDS["unarmed"]))
POINT_DEFENCE: str = _WORDS["point_defence"]
TYPE_NAMES = _by_word({name: name for name in TYPES} | _WORDS["types"])
MOVERS = _by_word(_WORDS["movers"])
RATES = _by_word(_WORDS["rates"])
ABILITY_NAMES = _by_word(
    {other: name for name, others in _WORDS["abilities"].items() for other in (name, *others)}
)
