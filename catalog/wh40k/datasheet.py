"""A datasheet, whichever source it came from, and its rows in the tables."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from catalog.draft import Draft
from catalog.problems import Place
from schemas.weapon_keywords import Keyword


class Statline(NamedTuple):
    move_in: int
    toughness: int
    save: int
    wounds: int
    leadership: int
    oc: int
    invulnerable: int | None = None
    invulnerable_against: str | None = None
    feel_no_pain: int | None = None
    feel_no_pain_against: str | None = None


class Attack(NamedTuple):
    """The numbers of one weapon profile."""

    range_in: int | None
    attacks: str
    skill: int | None
    strength: str
    ap: int
    damage: str
    keywords: tuple[Keyword, ...]


@dataclass(slots=True)
class Option:
    parent: str | None
    kind: str
    least: int
    most: int
    default: int
    points: int = 0
    model: str | None = None
    weapons: dict[str, int] = field(default_factory=dict)


class Limit(NamedTuple):
    weights: dict[str, int]
    per: str
    most: int


class Ability(NamedTuple):
    kind: str
    value: str | None = None
    default: bool = True
    text: str | None = None


class Price(NamedTuple):
    points: int
    min_models: int | None = None
    max_models: int | None = None
    from_copy: int | None = None


@dataclass(slots=True)
class Datasheet:
    """Each mapping is by the name that is the key of its table."""

    unit_id: str
    faction: str
    unit: str
    edition: int
    published: int | None = None
    unpriced: str | None = None
    transport: int | None = None
    legends: bool = False
    crucible: bool = False
    max_models: int = 0
    models: dict[str, Statline] = field(default_factory=dict)
    profiles: dict[str, tuple[str, Attack]] = field(default_factory=dict)
    """Each profile's weapon and numbers."""
    options: dict[str, Option] = field(default_factory=dict)
    limits: dict[str, Limit] = field(default_factory=dict)
    keywords: set[str] = field(default_factory=set)
    abilities: dict[str, Ability] = field(default_factory=dict)
    leads: dict[str, str] = field(default_factory=dict)
    prices: dict[str, Price] = field(default_factory=dict)

    def in_default(self, name: str | None) -> int:
        """How many of an option the default loadout has in all."""
        total = 1
        while name is not None:
            option = self.options[name]
            total *= 1 if option.kind == "group" else option.default
            name = option.parent
        return total

    def default_loadout(self) -> tuple[Counter[str | None], Counter[str]]:
        """How many models have each line of stats, and how many there are of each weapon."""
        models: Counter[str | None] = Counter()
        weapons: Counter[str] = Counter()
        for name, option in self.options.items():
            if option.default and (taken := self.in_default(name)):
                if option.kind == "model":
                    models[option.model] += taken
                for weapon, count in option.weapons.items():
                    weapons[weapon] += taken * count
        return models, weapons


def size_name(least: int, most: int, copy: int = 1) -> str:
    """`1 model`, or `6-10 models, 3rd+ unit`."""
    size = f"{least}-{most} models" if least != most else f"{least} model{'s' * (least != 1)}"
    return size if copy == 1 else f"{size}, {copy}{ {2: 'nd', 3: 'rd'}.get(copy, 'th') }+ unit"


def add_datasheet(draft: Draft, place: Place, sheet: Datasheet) -> None:
    add, unit = draft.add, sheet.unit_id
    models, weapons = sheet.default_loadout()
    add(
        "units",
        place,
        unit_id=unit,
        faction=sheet.faction,
        unit=sheet.unit,
        published=sheet.published,
        unpriced=sheet.unpriced,
        edition=sheet.edition,
        models=models.total(),
        max_models=max(sheet.max_models, models.total()),
        transport=sheet.transport,
        legends=sheet.legends,
        crucible=sheet.crucible,
    )
    for name, line in sheet.models.items():
        add("models", place, unit_id=unit, model=name, count=models[name], **line._asdict())
    for name, (weapon, attack) in sheet.profiles.items():
        stats = attack._asdict()
        for keyword, value in stats.pop("keywords"):
            add("weapon_keywords", place, unit_id=unit, profile=name, keyword=keyword, value=value)
        carried = weapons[weapon]
        add("weapons", place, unit_id=unit, profile=name, weapon=weapon, carried=carried, **stats)
    for name, option in sheet.options.items():
        add(
            "options",
            place,
            unit_id=unit,
            option=name,
            parent=option.parent,
            kind=option.kind,
            model=option.model,
            least=option.least,
            most=option.most,
            default=option.default,
            points=option.points,
        )
        for weapon, count in option.weapons.items():
            add("equipment", place, unit_id=unit, option=name, weapon=weapon, count=count)
    for rule, (weights, per, most) in sheet.limits.items():
        for name, weight in weights.items():
            row = {"option": name, "weight": weight, "per": per, "most": most}
            add("limits", place, unit_id=unit, rule=rule, **row)
    for keyword in sheet.keywords:
        add("keywords", place, unit_id=unit, keyword=keyword)
    for name, ability in sheet.abilities.items():
        add("abilities", place, unit_id=unit, ability=name, **ability._asdict())
    for name, role in sheet.leads.items():
        add("leads", place, unit_id=unit, bodyguard=name, role=role)
    for name, price in sheet.prices.items():
        add("prices", place, unit_id=unit, item=name, **price._asdict())
