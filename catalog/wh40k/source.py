"""What the community's catalogues call things, from source.toml."""

import re
import tomllib
from functools import lru_cache
from pathlib import Path

_SOURCE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))

CORE_RULES: list[str] = _SOURCE["core_rules"]
COLUMNS: dict[str, str] = _SOURCE["columns"]
ARMIES: dict[str, str] = _SOURCE["armies"]


@lru_cache(maxsize=1 << 15)
def is_army_choice(name: str, absent: bool) -> bool:
    keys = ["army_choices", *["likely_army_choices"] * absent]
    return any(re.search(_SOURCE[key], name) for key in keys)


def is_setting(name: str) -> bool:
    return bool(re.search(_SOURCE["settings"], name))


@lru_cache(maxsize=1 << 12)
def is_bookkeeping(category: str) -> bool:
    return bool(re.search(_SOURCE["bookkeeping"], category))
