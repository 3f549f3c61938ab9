"""A d20 power as the attack or defense that has the same odds against the reference opponents.

Each conversion also gives its working, in words.
"""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import count
from math import prod

from audits.heroscape.dice import wound_chance
from audits.heroscape.parameters import Opponents, Target, Yace
from catalog.heroscape.rolls import FACES, Roll

SUREST = Fraction(19, 20)
"""No number of dice is certain, so a power that cannot fail counts as failing on a 1."""


def chance_of(rolls: Iterable[Roll], bonus: int = 0) -> Fraction:
    """The chance that a d20, plus a bonus, lands on any of the rolls."""
    faces = {face for roll in rolls for face in range(roll.low, roll.high + 1)}
    return Fraction(sum(min(face + bonus, 20) in faces for face in FACES), len(FACES))


def repeats(rolls: Iterable[Roll]) -> Fraction:
    """How often something happens in all, if each success brings another try."""
    return 1 / (1 - min(chance_of(rolls), SUREST))


def equivalent_attack(rolls: Sequence[Roll], yace: Yace) -> tuple[float, str]:
    """The dice that wound or destroy as often, averaged over the figures that it can harm."""
    dice = figures = 0
    working = []
    for name, target in (("squad", yace.opponents.squad), ("hero", yace.opponents.hero)):
        if harms := [roll for roll in rolls if roll.against in (None, name)]:
            attack, wounds, chance = _attack_on(target, harms, yace)
            matched = wound_chance(attack, target.defense, yace.die, wounds)
            harm = "destroys" if wounds == target.life else f"inflicts {wounds}+ on"
            odds = f"{percent(chance)}, as attack {attack} does {percent(matched)}"
            working.append(f"{harm} a {name} figure {odds}")
            dice += attack * target.figures
            figures += target.figures
    return dice / figures, "; ".join(working)


def _attack_on(target: Target, rolls: Sequence[Roll], yace: Yace) -> tuple[int, int, Fraction]:
    """The dice, wounds and chance of whichever outcome is hardest to match with dice."""

    def wounds_of(roll: Roll) -> int:
        return target.life if roll.outcome == "destroys" else min(roll.amount, target.life)

    def match(wounds: int) -> tuple[int, int, Fraction]:
        chance = chance_of(roll for roll in rolls if wounds_of(roll) >= wounds)
        dice = _nearest(
            lambda dice: wound_chance(dice, target.defense, yace.die, wounds), min(chance, SUREST)
        )
        return dice, wounds, chance

    return max(map(match, set(map(wounds_of, rolls))))


def boosted_attack(attack: float, rolls: Sequence[Roll], yace: Yace) -> tuple[float, str]:
    """The normal attack with a roll that adds dice to it, or takes away the target's."""
    working = []
    if piercing := chance_of(roll for roll in rolls if roll.outcome == "ignores defense"):
        dice, defense = round(attack), yace.opponents.squad.defense
        chance = piercing * wound_chance(dice, 0, yace.die)
        chance += (1 - piercing) * wound_chance(dice, defense, yace.die)
        equivalent = _nearest(lambda dice: wound_chance(dice, defense, yace.die), chance, dice)
        matched = percent(wound_chance(equivalent, defense, yace.die))
        working.append(
            f"wounds a squad figure {percent(chance)}, as attack {equivalent} does {matched}"
        )
        attack += equivalent - dice
    if adding := [roll for roll in rolls if roll.outcome == "adds"]:
        added = sum(
            max((roll.amount for roll in adding if roll.low <= face <= roll.high), default=0)
            for face in FACES
        ) / len(FACES)
        working.append(f"adds {added:g} dice on average")
        attack += added
    return attack, "; ".join(working)


def equivalent_defense(
    defense: int, powers: Sequence[Sequence[Roll]], yace: Yace
) -> tuple[int, str]:
    """The dice that are wounded as seldom as `defense` is behind these powers' saves."""
    attack = yace.opponents.attack
    unsaved = sum(
        share * prod(1 - _save(rolls, attacker, yace.opponents) for rolls in powers)
        for attacker, share in _attackers(yace.opponents).items()
    )
    chance = max(unsaved, 1 - SUREST) * wound_chance(attack, defense, yace.die)
    dice = _nearest(lambda dice: -wound_chance(attack, dice, yace.die), -chance, defense)
    matched = percent(wound_chance(attack, dice, yace.die))
    return dice, f"attack {attack} wounds it {percent(chance)}, and defense {dice} alone {matched}"


def _attackers(opponents: Opponents) -> dict[tuple[str, str], Fraction]:
    """The share of attacks that each sort of attacker makes."""
    squads = Fraction(opponents.squad.figures, opponents.squad.figures + opponents.hero.figures)
    ranged = Fraction(opponents.ranged_share)
    return {
        (who, how): who_share * how_share
        for who, who_share in (("squad", squads), ("hero", 1 - squads))
        for how, how_share in (("ranged", ranged), ("melee", 1 - ranged))
    }


def _save(rolls: Sequence[Roll], attacker: tuple[str, str], opponents: Opponents) -> Fraction:
    usable = [roll for roll in rolls if roll.against in (None, *attacker)]
    distance = opponents.distance if "ranged" in attacker else 1
    return chance_of(usable, distance if any(roll.plus_distance for roll in usable) else 0)


def _nearest(odds: Callable[[int], Fraction], wanted: Fraction, fewest: int = 0) -> int:
    """The dice whose odds, which rise with each die, are nearest to those wanted."""
    enough = next(dice for dice in count(fewest) if odds(dice) >= wanted)
    return min(max(enough - 1, fewest), enough, key=lambda dice: abs(odds(dice) - wanted))


def percent(chance: Fraction | float) -> str:
    return f"{round(100 * float(chance), 1):g}%"
