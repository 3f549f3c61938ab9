"""The rules in which editions differ."""

import tomllib
from functools import cache
from pathlib import Path

import msgspec

from schemas.names import unknown


class Unseen(msgspec.Struct, frozen=True):
    """What Indirect Fire suffers, besides cover, against a target that it cannot see."""

    hit: int
    least_hit: int


class Edition(msgspec.Struct, frozen=True, forbid_unknown_fields=True, cache_hash=True):
    modifier_cap: int
    cover_save: int
    cover_useless_at: int
    cover_skill: int
    stealth_hit: int
    stealth_is_cover: bool
    lethal_hits_optional: bool
    psychic_ignores_penalties: bool
    unseen: Unseen | None = None


@cache
def editions() -> dict[str, Edition]:
    """Every edition by name, oldest first."""
    text = Path(__file__).with_suffix(".toml").read_text("utf-8")
    return msgspec.convert(tomllib.loads(text), dict[str, Edition])


def edition_key(name: str) -> str:
    """`10e`, from that, `10` or `10th`."""
    key = name.strip().lower().removesuffix("th").removesuffix("e") + "e"
    if key not in editions():
        raise unknown("edition", name, editions())
    return key


def edition_named(name: str) -> Edition:
    return editions()[edition_key(name)]
