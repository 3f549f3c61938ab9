"""Weapon lines: `Lascannon: 75cm 2d 5+ -2`, `Rockets : 200cm, 6BP (0) - Ignores Cover`."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import lru_cache

from catalog.epic.abilities import Abilities, Ability, gathered, parse_ability, phrases
from catalog.epic.rolls import ONE, ROLL, Stat, parse_stat
from catalog.epic.vocabulary import NONE, POINT_DEFENCE, RATES, UNARMED, word
from schemas.epic import WEAPONS
from schemas.tables import title_of

MAX_LINE = 1000
EXAMPLE = "write it like Lascannon: 75cm 2d 5+ -2"

# Each stat is known by its unit, so their order is free. The first pattern that matches is taken.
_STAT = re.compile(
    rf"""[ ,]*(?:
        (?:minimum\ )?(?:(?P<minimum>\d{{1,3}})(?:cm)?\ ?[-/]\ ?)?
            (?P<range_cm>{ROLL})\ ?cms?\b
      | (?P<dice>{ROLL})\ ?(?:dice|die|d)\b
      | (?P<barrage>{ROLL})\ ?=?\ ?(?P<size>BP|SB|LB)s?\b
      | (?P<template>SB|LB)\b
      | (?P<times>\d{{1,2}})x\b
      | (?P<to_hit>{ROLL})\+(?![\dD])
      | \((?P<each_to_hit>[1-6]\+(?:,\ ?[1-6]\+){{0,9}})\)
      | (?P<automatic>auto(?:matic)?(?:[ -]hits?)?)\b
      | \(?(?P<tsm>[+-]?{ROLL})(?:\ ?TSM)?(?:\)|(?=[ ,(\[]|$))
    )""",
    re.IGNORECASE | re.VERBOSE | re.ASCII,
)
_RESPELLINGS = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in {
        r"\b2-10(?=d\b| ?[BSL][PB]\b)": "AD",  # The artillery die, by its faces.
        r"\b(\d+d)([1-6]\+)(?![\dD])": r"\1 \2",  # `1d6+` is one die that hits on 6.
        r"(?<=\d)cm(?=\+)": "",
        r"^\((\d[^()]*cm[^()]*)\)": r"\1",
        "\u00d7": "x",
    }.items()
]
# Lines pasted into a cell may run on, with only a space between them.
_RUN_ON = re.compile(r"((?:\+|BP)[ ,]{1,2}\(?-?\d\)?) (?=[^\W\d][^:;]{0,80}:)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Weapon:
    name: str
    range_cm: Stat
    dice: Stat
    to_hit: Stat | None
    barrage: Stat | None
    tsm: Stat
    abilities: Abilities = ()
    rate: Fraction = field(default=Fraction(1), compare=False)
    """The rate of fire that `dice` was last multiplied by, while the line is being read."""

    def firing(self, rate: Fraction) -> Weapon:
        """This weapon, firing `rate` times in an average turn."""
        dice = self.dice.times(rate).within(WEAPONS.columns["dice"], "has over {1} attack dice")
        return replace(self, dice=dice, rate=rate)

    @property
    def line(self) -> str:
        to_hit = f" {self.to_hit}+" if self.to_hit else ""
        barrage = f" {self.barrage}BP" if self.barrage else ""
        return f"{self.range_cm}cm {self.dice}d{barrage}{to_hit} {self.tsm}"

    def __str__(self) -> str:
        abilities = f" - {', '.join(map(str, self.abilities))}" if self.abilities else ""
        return f"{self.name}: {self.line}{abilities}"


def weapon_lines(text: str) -> list[str]:
    """The lines in a cell."""
    return [line for part in _RUN_ON.sub(r"\1;", text).split(";") if (line := part.strip())]


def named_apart(weapons: Iterable[Weapon]) -> tuple[Weapon, ...]:
    """Weapons in order of name, with a number after a name that repeats."""
    named: dict[str, Weapon] = {}
    repeats: Counter[str] = Counter()
    for weapon in sorted(weapons, key=str):
        name = weapon.name
        while name in named:
            repeats[weapon.name] += 1
            name = f"{weapon.name} ({repeats[weapon.name] + 1})"
        named[name] = replace(weapon, name=name)
    return tuple(named[name] for name in sorted(named))


@lru_cache(maxsize=4096)
def parse_weapon(line: str) -> Weapon | None:
    """One weapon line, or None if it says that there is no ranged weapon."""
    if len(line) > MAX_LINE:
        raise ValueError(f"is past the limit of {MAX_LINE:,} characters")
    name, stats = _name_and_stats(line)
    if word(name) in UNARMED - NONE or word(stats.partition(",")[0] or name) in UNARMED:
        return None
    if not stats and (ability := parse_ability(name)).name == "Point Defence" and ability.amount:
        name, stats = ability.name, f"{ability.amount}d {POINT_DEFENCE}"
    found, rest = _scan(stats)
    if re.search(r"\bOR\b|: ?\d+ ?cm", rest):
        raise ValueError("holds two lines; give one, or put ; between two weapons")
    if not found and not rest[:1].isdigit():
        raise ValueError(f"gives no stats; {EXAMPLE}")
    return _with_notes(_weapon(name or "Weapon", found, rest), rest)


def _name_and_stats(line: str) -> tuple[str, str]:
    name, colon, stats = line.partition(":")
    if not colon:
        start = re.search(r"(?i)(?<![\w.,+/-])\d[\w.,+/-]{0,20} ?cm\b| - |\(\d+\) - ", line)
        if start and start[0].startswith("("):
            return line[: start.end() - 3], ""
        name, stats = (line[: start.start()], line[start.start() :]) if start else (line, "")
    return name.replace(";", ",").strip(" -,"), stats.strip().removeprefix("- ")


def _scan(stats: str) -> tuple[dict[str, str], str]:
    """The stats that a line starts with, and the rest of it."""
    for pattern, replacement in _RESPELLINGS:
        stats = pattern.sub(replacement, stats)
    found: dict[str, str] = {}
    at = 0
    while match := _STAT.match(stats, at):
        parts = {part: text for part, text in match.groupdict().items() if text}
        if parts.keys() & found.keys():
            raise ValueError(f'cannot be read at "{match[0].strip(" ,")}"; {EXAMPLE}')
        found |= parts
        at = match.end()
    return found, stats[at:].strip(" ,")


def _weapon(name: str, found: dict[str, str], rest: str) -> Weapon:
    if "automatic" in found:
        found["to_hit"] = "1"
    elif "each_to_hit" in found:
        rolls = [int(roll) for roll in re.findall(r"\d", found["each_to_hit"])]
        found["to_hit"] = f"{sum(rolls)}/{len(rolls)}"
    if rest[:1].isdigit() or (rest and "tsm" not in found):
        raise ValueError(f'cannot be read at "{rest[:40]}"; {EXAMPLE}')
    size = (found.get("size") or found.get("template", "")).upper()
    needed = {"range_cm": True, "dice": not size, "to_hit": "barrage" not in found, "tsm": True}
    if missing := [title_of(WEAPONS, stat) for stat in needed if needed[stat] > (stat in found)]:
        raise ValueError(f"has no {' or '.join(missing)}; {EXAMPLE}")
    if "/" in found["range_cm"]:
        raise ValueError("has an unclear range; write it like 75cm or 50-150cm")
    if parse_stat(found["tsm"]).mean > 0:
        raise ValueError("has a positive save modifier; write 0 or less")

    def stat(column: str) -> Stat:
        problem = f"is out of bounds: {title_of(WEAPONS, column)} runs from {{}} to {{}}"
        return parse_stat(found[column]).within(WEAPONS.columns[column], problem)

    abilities = []
    if size == "LB" or "template" in found:
        abilities.append(Ability("Large Template" if size == "LB" else "Template"))
    if minimum := found.get("minimum"):
        if int(minimum) > stat("range_cm").mean:
            raise ValueError("has a least range above its greatest; write it like 50-150cm")
        abilities.append(Ability("Minimum Range", int(minimum)))
    weapon = Weapon(
        name,
        stat("range_cm"),
        stat("dice") if "dice" in found else ONE,
        stat("to_hit") if "to_hit" in found else None,
        stat("barrage") if "barrage" in found else None,
        stat("tsm"),
        tuple(abilities),
    )
    return weapon.firing(Fraction(found.get("times", 1)))


def _with_notes(weapon: Weapon, notes: str) -> Weapon:
    """The weapon with the abilities and the rate of fire that follow its stats."""
    abilities = list(weapon.abilities)
    for note in phrases(re.sub(r"^- ?|^[(\[](.*)[)\]]$", r"\1", notes)):
        if rate := RATES.get(word(note)):
            weapon = weapon.firing(Fraction(rate))
        else:
            abilities.append(parse_ability(note))
    return replace(weapon, abilities=gathered(abilities))
