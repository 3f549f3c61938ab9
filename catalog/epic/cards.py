"""Cards and their models, and the way between them and the tables."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from catalog.catalogue import Catalogue
from catalog.draft import Draft
from catalog.epic.abilities import Abilities, Ability
from catalog.epic.rolls import Stat
from catalog.epic.weapons import Weapon
from catalog.problems import Place

_MODEL_STATS = {"move_cm": "move_roll", "save": "save_roll", "caf": "caf_roll"}
_WEAPON_STATS = {
    "range_cm": "range_roll",
    "dice": "dice_roll",
    "to_hit": "to_hit_roll",
    "barrage": "barrage_roll",
    "tsm": "tsm_roll",
}


@dataclass(frozen=True, slots=True)
class Model:
    """A stand or vehicle. It has a type, a move and a CAF unless `unpriced` says why not."""

    name: str
    type: str | None
    move_cm: Stat | None
    save: Stat | None
    caf: Stat | None
    morale: int | None
    weapons: tuple[Weapon, ...] = ()
    abilities: Abilities = ()
    basis: str | None = None
    unpriced: str | None = None

    def has(self, ability: str) -> bool:
        return any(each.name == ability for each in self.abilities)


@dataclass(frozen=True, slots=True)
class Member:
    """A model on a card: how many are paid for, and how many more are in the free HQ."""

    model: Model
    count: int
    hq_count: int = 0


@dataclass(frozen=True, slots=True)
class Card:
    unit_id: str
    faction: str
    unit: str
    published: int | None
    unpriced: str | None
    kind: str | None
    members: tuple[Member, ...]


def add_card(draft: Draft, place: Place, card: Card) -> None:
    draft.add(
        "units",
        place,
        **_fields(card, "unit_id", "faction", "unit", "published", "unpriced", "kind"),
    )
    for member in card.members:
        model = member.model
        key = {"unit_id": card.unit_id, "model": model.name}
        facts = _fields(member, "count", "hq_count") | _columns(model, _MODEL_STATS)
        facts |= _fields(model, "type", "morale", "basis", "unpriced")
        draft.add("models", place, **key, **facts)
        for name, amount in model.abilities:
            draft.add("abilities", place, **key, ability=name, amount=amount)
        for weapon in model.weapons:
            line = {**key, "weapon": weapon.name}
            draft.add("weapons", place, **line, **_columns(weapon, _WEAPON_STATS))
            for name, amount in weapon.abilities:
                draft.add("weapon_abilities", place, **line, ability=name, amount=amount)


def cards_of(catalogue: Catalogue) -> list[Card]:
    abilities: dict[tuple[str, ...], Abilities] = defaultdict(tuple)
    for table in ("abilities", "weapon_abilities"):
        for *owner, name, amount in catalogue[table].iter_rows():
            abilities[tuple(owner)] += (Ability(name, amount),)
    weapons: dict[tuple[str, str], tuple[Weapon, ...]] = defaultdict(tuple)
    for row in catalogue["weapons"].iter_rows(named=True):
        key, name = (row["unit_id"], row["model"]), row["weapon"]
        weapons[key] += (
            Weapon(name, **_stats(row, _WEAPON_STATS), abilities=abilities[*key, name]),
        )
    members: dict[str, tuple[Member, ...]] = defaultdict(tuple)
    for row in catalogue["models"].iter_rows(named=True):
        key = row["unit_id"], row["model"]
        model = Model(
            row["model"],
            **{column: row[column] for column in ("type", "morale", "basis", "unpriced")},
            **_stats(row, _MODEL_STATS),
            weapons=weapons[key],
            abilities=abilities[key],
        )
        members[row["unit_id"]] += (Member(model, row["count"], row["hq_count"]),)
    units = catalogue["units"].iter_rows(named=True)
    return [Card(**row, members=members[row["unit_id"]]) for row in units]


def _fields(owner: object, *names: str) -> dict[str, Any]:
    return {name: getattr(owner, name) for name in names}


def _columns(owner: Model | Weapon, stats: dict[str, str]) -> dict[str, Any]:
    columns: dict[str, Any] = {}
    for mean, roll in stats.items():
        if stat := getattr(owner, mean):
            columns |= {mean: float(stat.mean), roll: stat.roll}
    return columns


def _stats(row: dict[str, Any], stats: dict[str, str]) -> dict[str, Any]:
    return {
        mean: None if row[mean] is None else Stat.stored(row[mean], row[roll])
        for mean, roll in stats.items()
    }
