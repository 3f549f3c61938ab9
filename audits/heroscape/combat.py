"""What a card can be expected to deal and to withstand, against the reference opponents."""

from dataclasses import dataclass
from math import prod, sqrt
from typing import Self

from audits.heroscape.attacks import Attack, normal_attacks, special_attacks
from audits.heroscape.cards import Card
from audits.heroscape.dice import mean_wounds
from audits.heroscape.parameters import Yace
from audits.heroscape.yace import steps, turn_factors, variables


@dataclass(frozen=True)
class Combat:
    """Unlike YACE, these count the dice that conditional powers add on average."""

    damage: float
    """Wounds for each order marker, with the attack that deals most."""
    threat: float
    """The same, with each attack weighted by its range."""
    survival: float
    """The attacks that it takes to destroy the card."""
    special_damage: float
    special_range: float

    @property
    def strength(self) -> float:
        """It doubles with two copies of a card, as a price should."""
        return sqrt(self.threat * self.survival)

    @classmethod
    def of(cls, card: Card, yace: Yace) -> Self:
        normal = normal_attacks(card, yace)[-1].attack
        dice = (normal.attack + card.amount("attack bonus")) * (1 + card.has("double skulls"))
        specials = [option.attack for option in special_attacks(card, yace)]
        turns = prod(factor for _, factor, _ in turn_factors(card, yace))
        wounds = {
            attack: turns * _wounds(attack, yace)
            for attack in (normal._replace(attack=dice), *specials)
        }
        return cls(
            damage=max(wounds.values()),
            threat=max(
                each * (1 + yace.opponents.range_worth * max(attack.range - 1, 0))
                for attack, each in wounds.items()
            ),
            survival=_survival(card, yace),
            special_damage=max((wounds[attack] for attack in specials), default=0),
            special_range=max((attack.range for attack in specials), default=0),
        )


def _wounds(attack: Attack, yace: Yace) -> float:
    targets = yace.opponents.squad, yace.opponents.hero
    wounds = sum(
        target.figures * mean_wounds(attack.attack, target.defense, yace.die, target.life)
        for target in targets
    )
    return attack.attacks_per_turn * wounds / sum(target.figures for target in targets)


def _survival(card: Card, yace: Yace) -> float:
    adjusted = variables(steps(card, yace))
    defense = adjusted["defense"] + card.amount("defense bonus")
    return adjusted["lives"] / mean_wounds(yace.opponents.attack, defense, yace.die, card.life)
