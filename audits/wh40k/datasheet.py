"""A catalogue's tables as one value for each unit, holding no price and nothing of other units."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

import polars as pl

from audits.wh40k.attack import NO_SAVE, Target, Weapon
from audits.wh40k.editions import editions
from audits.wh40k.weapons import with_keywords
from catalog.catalogue import Catalogue
from schemas.dice import parse_dice
from schemas.names import slug
from schemas.weapon_keywords import Keyword

MAX_WEAPONS = 100_000
_AIRCRAFT_MOVE_IN = 20  # 11th edition prints none for them, where 10th prints 20+.


class Model(NamedTuple):
    """A line of stats. `saves` gives each limited save: (field of Target, roll, limited to)."""

    name: str
    number: int
    move: int
    leadership: int
    oc: int
    body: Target
    saves: tuple[tuple[str, int, str], ...]

    def against(self, *, melee: bool) -> Target:
        """The model as a target, with the limited saves that apply to that kind of attack."""
        body = self.body
        for save, roll, limit in self.saves:
            if limit == ("melee" if melee else "ranged"):
                body = body._replace(**{save: roll})  # type: ignore[arg-type]
        return body


class Profile(NamedTuple):
    """One way to use a weapon. `dice` has no keywords applied yet."""

    name: str
    weapon: str
    range_in: int | None
    dice: Weapon
    keywords: tuple[Keyword, ...]

    def has(self, *names: str) -> bool:
        return any(keyword.name in names for keyword in self.keywords)

    @property
    def armed(self) -> Weapon:
        return _armed(self.dice, self.keywords)


class Option(NamedTuple):
    """A model, wargear or group, with its counts for each one of what encloses it."""

    kind: str
    least: int
    most: int
    default: int
    paid: bool
    weapons: tuple[str, ...]
    weights: tuple[int, ...]
    """What each one counts towards each of the unit's limits."""
    children: tuple[Option, ...]


class Limit(NamedTuple):
    most: int
    per_model: bool
    only_grows: bool


class Datasheet(NamedTuple):
    edition: int
    size: int
    keywords: frozenset[str]
    models: tuple[Model, ...]
    """The lines that the default loadout has, the most numerous first."""
    profiles: tuple[Profile, ...]
    options: tuple[Option, ...]
    limits: tuple[Limit, ...]


type _Rows = list[tuple[Any, ...]]

_armed = lru_cache(maxsize=1 << 14)(with_keywords)
_COLUMNS = {
    "keywords": ["keyword"],
    "abilities": ["ability", "default"],
    "models": [
        *("model", "count", "move_in", "leadership", "oc", "toughness", "save", "wounds"),
        *("invulnerable", "invulnerable_against", "feel_no_pain", "feel_no_pain_against"),
    ],
    "weapons": ["profile", "weapon", "range_in", "attacks", "skill", "strength", "ap", "damage"],
    "weapon_keywords": ["profile", "keyword", "value"],
    "options": ["parent", "option", "kind", "least", "most", "default", "points"],
    "equipment": ["option", "weapon", "count"],
    "limits": ["rule", "option", "weight", "per", "most"],
}


def datasheets(catalogue: Catalogue, units: pl.DataFrame) -> list[Datasheet]:
    """The datasheet of each of those rows of `units`."""
    rows = {
        table: _grouped(catalogue[table].select("unit_id", *columns).iter_rows())
        for table, columns in _COLUMNS.items()
    }
    return [
        _datasheet(edition, size, **{table: each.get(unit, []) for table, each in rows.items()})
        for unit, edition, size in units.select("unit_id", "edition", "models").iter_rows()
    ]


def obstacle(sheet: Datasheet) -> str | None:
    """Why the dice cannot play a datasheet, if they cannot."""
    if not sheet.models:
        return "it has no model with stats"
    if f"{sheet.edition}e" not in editions():
        return f"the dice know the rules of {' and '.join(editions())}, and not of {sheet.edition}e"
    if _most_weapons(sheet.options) > MAX_WEAPONS:
        return f"its options are past the limit of {MAX_WEAPONS:,} weapons in all"
    return None


def _most_weapons(options: Iterable[Option]) -> int:
    return sum(
        (1 if each.kind == "group" else max(each.most, each.default))
        * (1 + len(each.weapons) + _most_weapons(each.children))
        for each in options
    )


def _datasheet(edition: int, size: int, **rows: _Rows) -> Datasheet:
    keywords = frozenset(slug(name.removeprefix("Faction:")) for (name,) in rows["keywords"])
    stealth = any(default and slug(name) == "stealth" for name, default in rows["abilities"])
    models = [_model(row, size, keywords, stealth) for row in rows["models"] if row[1]]
    models.sort(key=lambda model: (-model.number, -model.body.wounds))
    tags = _grouped(rows["weapon_keywords"])
    profiles = tuple(_profile(row, tuple(tags.get(row[0], ()))) for row in rows["weapons"])
    return Datasheet(edition, size, keywords, tuple(models), profiles, *_tree(rows))


def _model(row: tuple[Any, ...], size: int, keywords: frozenset[str], stealth: bool) -> Model:
    name, number, move, *stats = row
    leadership, oc, toughness, save, wounds, invulnerable, shields, feel_no_pain, numbs = stats
    saves = (("invulnerable", invulnerable, shields), ("feel_no_pain", feel_no_pain, numbs))
    always = (NO_SAVE if limit or not roll else roll for _, roll, limit in saves)
    body = Target(toughness, save, wounds, size, next(always), next(always), keywords, stealth)
    move = move or _AIRCRAFT_MOVE_IN * ("aircraft" in keywords)
    return Model(name, number, move, leadership, oc, body, tuple(filter(all, saves)))


@lru_cache(maxsize=1 << 14)
def _profile(row: tuple[Any, ...], tags: tuple[tuple[str, str | None], ...]) -> Profile:
    name, weapon, range_in, attacks, skill, strength, ap, damage = row
    dice = Weapon(
        parse_dice(attacks),
        skill or 0,
        round(parse_dice(strength).mean),
        ap,
        parse_dice(damage),
        melee=range_in is None,
        torrent=skill is None,
    )
    return Profile(name, weapon, range_in, dice, tuple(Keyword(*tag) for tag in tags))


def _tree(rows: dict[str, _Rows]) -> tuple[tuple[Option, ...], tuple[Limit, ...]]:
    children, equipment = _grouped(rows["options"]), _grouped(rows["equipment"])
    rules = _grouped(rows["limits"]).values()
    weights = [{option: weight for option, weight, *_ in rule} for rule in rules]
    limits = (
        Limit(rule[0][3], rule[0][2] == "model", min(counted.values()) >= 0)
        for rule, counted in zip(rules, weights, strict=True)
    )

    def within(parent: str | None) -> tuple[Option, ...]:
        return tuple(
            Option(
                kind,
                least,
                most,
                default,
                points > 0,
                tuple(weapon for weapon, count in equipment.get(name, ()) for _ in range(count)),
                tuple(counted.get(name, 0) for counted in weights),
                within(name),
            )
            for name, kind, least, most, default, points in children.get(parent, ())
        )

    return within(None), tuple(limits)


def _grouped(rows: Iterable[tuple[Any, ...]]) -> dict[Any, _Rows]:
    """Rows by their first value, without it."""
    groups = defaultdict(list)
    for row in rows:
        groups[row[0]].append(row[1:])
    return groups
