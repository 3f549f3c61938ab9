"""What each weapon keyword does to the dice."""

from collections.abc import Iterable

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
    """The weapon with those keywords. One that changes no roll, or lacks its number, is idle."""
    changes: dict[str, object] = {}
    anti = list(weapon.anti)
    for name, value in keywords:
        if name in _SWITCHES:
            changes[_SWITCHES[name]] = True
        elif name == "Twin-linked":
            changes["reroll_wounds"] = max(weapon.reroll_wounds, Reroll.FAILED)
        elif name == "Blast" or (name == "Cleave" and value):
            changes["blast"] = int(parse_dice(value or "1").mean)
        elif name in _ROLLS and value:
            changes[_ROLLS[name]] = parse_dice(value)
        elif name.startswith(ANTI) and value:
            anti.append((slug(name.removeprefix(ANTI)), int(parse_dice(value).mean)))
    return weapon._replace(anti=tuple(anti), **changes)  # type: ignore[arg-type]
