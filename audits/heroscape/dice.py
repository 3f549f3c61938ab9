"""Exact odds of the combat dice."""

from fractions import Fraction
from functools import cache
from math import comb

from audits.heroscape.parameters import CombatDie

SIDES = 6


@cache
def _ways(dice: int, faces: int) -> tuple[int, ...]:
    """In how many ways the dice show a symbol 0, 1, 2... times."""
    return tuple(comb(dice, n) * faces**n * (SIDES - faces) ** (dice - n) for n in range(dice + 1))


@cache
def wound_chance(attack: int, defense: int, die: CombatDie, wounds: int = 1) -> Fraction:
    """The chance that skulls outnumber shields by `wounds` or more."""
    shields = _ways(defense, die.shields)
    ways = sum(
        rolls * sum(shields[: skulls - wounds + 1])
        for skulls, rolls in enumerate(_ways(attack, die.skulls))
        if skulls >= wounds
    )
    return Fraction(ways, SIDES ** (attack + defense))


@cache
def mean_wounds(attack: float, defense: float, die: CombatDie, life: int) -> float:
    """The wounds that a figure with `life` takes on average. Half a die is rolled half the time."""
    return sum(
        attacking * defending * float(wound_chance(skull_dice, shield_dice, die, wounds))
        for skull_dice, attacking in _whole_dice(attack)
        for shield_dice, defending in _whole_dice(defense)
        for wounds in range(1, min(life, skull_dice) + 1)
    )


def _whole_dice(dice: float) -> tuple[tuple[int, float], ...]:
    whole, part = divmod(dice, 1)
    return (int(whole), 1 - part), (int(whole) + 1, part)
