"""The ways in which a card can attack, each as a range, dice and attacks per turn."""

from collections.abc import Iterator
from typing import NamedTuple

from audits.heroscape import d20
from audits.heroscape.cards import Card
from audits.heroscape.parameters import Yace
from catalog.heroscape.effects import Effect


class Attack(NamedTuple):
    range: float
    attack: float
    attacks_per_turn: float

    def __str__(self) -> str:
        return "R{:g} A{:g} x{:g}".format(*(round(value, 2) for value in self))


class Option(NamedTuple):
    """An attack, the power that it is due to, and how it was worked out."""

    attack: Attack
    power: str = ""
    working: str = ""


def normal_attacks(card: Card, yace: Yace) -> list[Option]:
    """The printed attack, and then what it becomes with each power that improves it."""
    attack = Attack(card.range, card.attack, card.figures)
    options = [Option(attack)]
    for name, effect in card.having("d20 boost"):
        dice, working = d20.boosted_attack(attack.attack, effect.rolls, yace)
        attack = attack._replace(attack=dice)
        options.append(Option(attack, name, f"{effect}: {working}"))
    for name, effect in card.having("extra attacks"):
        times = (effect.targets or 1) * d20.repeats(effect.rolls)
        attack = attack._replace(attacks_per_turn=attack.attacks_per_turn * float(times))
        options.append(Option(attack, name, str(effect)))
    for extra in special_attacks(card, yace, extra=True):
        attack = _together(attack, extra.attack)
        options.append(extra._replace(attack=attack))
    return options


def special_attacks(card: Card, yace: Yace, *, extra: bool = False) -> Iterator[Option]:
    """The special and d20 attacks that replace the normal one, or else those on top of it."""
    for name, effect in card.having("special attack", "d20 attack"):
        if effect.extra == extra:
            yield _special(name, effect, card, yace)


def _special(name: str, effect: Effect, card: Card, yace: Yace) -> Option:
    assert effect.range is not None
    targets = effect.targets or (yace.powers.area_figures if effect.spread else 1)
    farthest = effect.range + (max(targets - 1, 0) if effect.spread == "zigzag" else 0)
    dice, working = effect.attack, str(effect)
    if dice is None:
        dice, odds = d20.equivalent_attack(effect.rolls, yace)
        working = f"{effect}: {odds}"
    attackers = 1 if effect.combined else card.figures
    return Option(Attack(farthest, dice, targets * attackers), name, working)


def _together(normal: Attack, extra: Attack) -> Attack:
    """Both in one turn. Their dice are averaged, but a weak extra takes none from the normal."""
    attacks = normal.attacks_per_turn + extra.attacks_per_turn
    dice = normal.attack * normal.attacks_per_turn + extra.attack * extra.attacks_per_turn
    return Attack(max(normal.range, extra.range), max(normal.attack, dice / attacks), attacks)
