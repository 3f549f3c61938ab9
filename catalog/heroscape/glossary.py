"""Powers by name, and the cells in which a card lists them."""

import csv
import re
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files

from catalog.heroscape.effects import Effect, is_kind, parse_effect, starts_with_detail
from schemas.names import slug

type Glossary = Mapping[str, tuple[str, str]]
"""Each power's name and notation, by `power_key`. A name ending in N stands for any number."""

MAX_POWERS = 20

_COMMA = re.compile(r",(?![^()]*\))")
_NUMBERED = re.compile(r"(.*\D)(\d{1,3})")
_AFTER_NAME = re.compile(
    r"[:(]|\b(?=r\d+(?:\b|a\d)|range:? ?\d|d20:? (?:on )?\d)", re.IGNORECASE | re.ASCII
)
# Without a number, `Extra Arms`, `Area Denial` and `d20 attack` are names.
_OPENING = re.compile(
    r"(?!d20\b)(?:\S*\d|(?:range|attack|line|area|zig-?zag|explosion|x):? \d)", re.IGNORECASE
)


def power_key(name: str) -> str:
    """What stays the same however a power's name is typed."""
    words = re.sub(r"(?<=.)-special-attack$", "", slug(name))
    return words.replace("defence", "defense").replace("armour", "armor").replace("-", "")


@cache
def official_powers() -> Glossary:
    sheet = files("catalog") / "data" / "heroscape" / "powers.csv"
    rows = csv.DictReader(sheet.read_text("utf-8").splitlines())
    return {power_key(row["power"]): (row["power"], row["effect"]) for row in rows}


def with_number(notation: str, number: str) -> str:
    return re.sub(r"\b[Nn]\b", number, notation)


def parse_powers(cell: str, own: Glossary) -> list[tuple[str | None, Effect]]:
    """The powers in a cell, with their names if they have any. `own` outranks official cards."""
    entries = list(_entries(cell))
    if len(entries) > MAX_POWERS:
        raise ValueError(f"is past the limit of {MAX_POWERS} powers")
    return [_power(entry, own) for entry in entries]


def _entries(cell: str) -> Iterator[str]:
    """A semicolon always ends a power. A comma does unless the notation carries on after it."""
    for group in cell.split(";"):
        entries: list[str] = []
        for part in _COMMA.split(group):
            if entries and _carries_on(entries[-1].strip(), part):
                entries[-1] += f",{part}"
            elif part.strip(" -").lower() not in ("", "none", "n/a"):
                entries.append(part)
        yield from map(str.strip, entries)


def _carries_on(entry: str, after_comma: str) -> bool:
    unfinished = _split(entry)[1] is not None and not entry.endswith(")")
    return unfinished and (after_comma[:1].isdigit() or starts_with_detail(after_comma.strip()))


def _split(entry: str) -> tuple[str, str | None]:
    """A power's name, which may be empty, and its notation, if it has any."""
    if _OPENING.match(entry) and starts_with_detail(entry):
        return "", entry
    name, *notation = _AFTER_NAME.split(entry, maxsplit=1)
    return name.rstrip(" -="), next(iter(notation), None)


def _power(entry: str, own: Glossary) -> tuple[str | None, Effect]:
    if not re.search(r"[:(]", entry) and (known := _look_up(entry, own)):
        return known
    name, notation = _split(entry)
    if ")" in name:
        raise ValueError('has a stray bracket; write a power as "Name: what it does"')
    if notation is not None:
        return name or None, parse_effect(notation)
    return entry, parse_effect(entry) if is_kind(entry) else Effect()


def _look_up(name: str, own: Glossary) -> tuple[str, Effect] | None:
    numbered = _NUMBERED.fullmatch(re.sub(r"(?<=\d)\+$", "", name))
    for glossary in (own, official_powers()):
        if found := glossary.get(power_key(name)):
            return found[0], parse_effect(found[1])
        found = glossary.get(power_key(f"{numbered[1]}N")) if numbered else None
        if numbered and found and found[0].endswith("N"):
            return found[0][:-1] + numbered[2], parse_effect(with_number(found[1], numbered[2]))
    return None
