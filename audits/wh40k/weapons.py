"""What each weapon keyword does to the dice."""

from collections.abc import Iterable
from typing import Any

from audits.wh40k.attack import Reroll, Weapon
from schemas.dice import parse_dice
from schemas.names import slug
from schemas.weapon_keywords import ANTI, Keyword

_SWITCHES = {
    "Conversion": "conversion",
    "Devastating Wounds": "devastating_wounds",
    "Heavy": "heavy",
    "Ignores Cover": "ignores_cover",
    "Indirect Fire": "indirect_fire",
    "Lance": "lance",
    "Lethal Hits": "lethal_hits",
    "Psychic": "psychic",
    "Torrent": "torrent",
}
_ROLLS = {"Melta": "melta", "Rapid Fire": "rapid_fire", "Sustained Hits": "sustained_hits"}


def with_keywords(weapon: Weapon, keywords: Iterable[Keyword]) -> Weapon:
    """The weapon with those keywords. One that changes no roll, or lacks its number, is idle.

    Two of one keyword do not add up: the weapon keeps the better.
    """
    for name, value in keywords:
        weapon = weapon._replace(**_changes(weapon, name, value))
    return weapon


def _changes(weapon: Weapon, name: str, value: str | None) -> dict[str, Any]:
    if name in _SWITCHES:
        return {_SWITCHES[name]: True}
    if name == "Twin-linked":
        return {"reroll_wounds": max(weapon.reroll_wounds, Reroll.FAILED)}
    if name == "Blast" or (name == "Cleave" and value):
        return {"blast": max(weapon.blast, int(parse_dice(value or "1").mean))}
    if name in _ROLLS and value:
        rolls = getattr(weapon, _ROLLS[name]), parse_dice(value)
        return {_ROLLS[name]: max(rolls, key=lambda dice: dice.mean)}
    if name.startswith(ANTI) and value:
        against = slug(name.removeprefix(ANTI)), int(parse_dice(value).mean)
        return {"anti": (*weapon.anti, against)}
    return {}
