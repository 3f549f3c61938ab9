"""Telling which unit is which: from a user's words, and from one version to the next."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import polars as pl

from audits.findings import faction_named
from schemas.errors import AuditError
from schemas.names import name_key, slug, unknown


class Identity(NamedTuple):
    unit_id: str
    faction: str
    unit: str


_SAMENESS: tuple[Callable[[Identity], object], ...] = (
    lambda each: each.unit_id,
    lambda each: (each.faction, each.unit),
    lambda each: (name_key(each.faction), name_key(each.unit)),
)


def identities(units: pl.DataFrame) -> list[Identity]:
    return [Identity(*row) for row in units.select(Identity._fields).iter_rows()]


def match_units(before: pl.DataFrame, after: pl.DataFrame) -> dict[str, str]:
    """Each unit's id after, by its id before. An ambiguous match is not made."""
    pairs = pair(identities(before), identities(after))
    return {old.unit_id: new.unit_id for old, new in pairs.items()}


def pair(before: Iterable[Identity], after: Iterable[Identity]) -> dict[Identity, Identity]:
    """By id, then by faction and name, then by those however they are spelt."""
    pairs: dict[Identity, Identity] = {}
    olds, news = set(before), set(after)
    for sameness in _SAMENESS:
        groups: dict[object, tuple[list[Identity], list[Identity]]] = defaultdict(lambda: ([], []))
        for side, units in enumerate((olds, news)):
            for unit in units:
                groups[sameness(unit)][side].append(unit)
        pairs |= {old[0]: new[0] for old, new in groups.values() if len(old) == len(new) == 1}
        olds -= pairs.keys()
        news -= set(pairs.values())
    return pairs


def threads(versions: Sequence[pl.DataFrame]) -> list[dict[str, int]]:
    """For each version's units, a number that follows the unit, even through a time away."""
    last: dict[Identity, int] = {}
    away: dict[Identity, int] = {}
    numbered, count = [], 0
    for units in map(identities, versions):
        stayed = pair(last, units)
        now = {new: last[old] for old, new in stayed.items()}
        now |= {new: away.pop(old) for old, new in pair(away, set(units) - now.keys()).items()}
        away |= {old: thread for old, thread in last.items() if old not in stayed}
        for unit in units:
            if unit not in now:
                now[unit] = count = count + 1
        numbered.append({unit.unit_id: thread for unit, thread in now.items()})
        last = now
    return numbered


def units_named(name: str, units: pl.DataFrame) -> list[Identity]:
    """The units that have this id, or else this name, or else a name that ends with it."""
    known = identities(units)
    return (
        [each for each in known if each.unit_id == name and each.unit != name]
        or [each for each in known if each.unit == name]
        or [each for each in known if slug(each.unit) == slug(name)]
        or [each for each in known if name_key(each.unit) == name_key(name)]
        or [each for each in known if name_key(each.unit).endswith(f"-{name_key(name)}")]
    )


def find_unit(name: str, units: pl.DataFrame, faction: str | None = None) -> Identity:
    """The one unit that a user means."""
    if faction:
        units = units.filter(faction=faction_named(faction, units))
    found = units_named(name, units)
    if not found:
        raise unknown("unit", name, units["unit"])
    if len(found) > 1:
        listed = "".join(f"\n  {each.unit_id}  {each.unit} ({each.faction})" for each in found)
        raise AuditError(
            f'{len(found)} units match "{name}"; add --faction, or give an id:{listed}'
        )
    return found[0]
