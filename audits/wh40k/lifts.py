"""Measures of what abilities add to the dice, for the unit itself and for those that it helps."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from audits.wh40k.attack import Situation, Target, Weapon, odds
from audits.wh40k.capabilities import Fighter, Measures, hits_to_destroy
from audits.wh40k.effects import OWN, Boon, hardened, sharpened
from audits.wh40k.parameters import Abilities, Parameters
from audits.wh40k.volleys import worths


def lifts(
    fighters: Sequence[Fighter],
    boons: Sequence[list[Boon]],
    abilities: Abilities,
    parameters: Parameters,
) -> Measures:
    """Each is the fraction gained, summed over abilities. Those helped are the stand-in squad."""
    targets, attackers = parameters.stand_in_targets, parameters.stand_in_attackers
    arms = [(each.weapon, 1) for each in abilities.squad_weapons]
    squad = abilities.squad.target
    found = {
        f"{what} added to {whom}": np.zeros(len(fighters))
        for whom in (OWN, *abilities.beneficiaries)
        for what in ("damage", "durability")
    }
    for row, (fighter, each) in enumerate(zip(fighters, boons, strict=True)):
        own = [[(volley.weapon, volley.copies) for volley in turn] for turn in fighter.turns]
        for boon in each:
            body = fighter.sheet.models[0].body if boon.whom == OWN else squad
            turns = own if boon.whom == OWN else [arms] * len(targets)
            damage = _damage(boon, turns, targets, fighter.situation)
            durability = _durability(boon, body, attackers, fighter.situation)
            found[f"damage added to {boon.whom}"][row] += boon.share * damage
            found[f"durability added to {boon.whom}"][row] += boon.share * durability
    return found


def _damage(
    boon: Boon,
    turns: Sequence[Sequence[tuple[Weapon, int]]],
    targets: tuple[Target, ...],
    situation: Situation,
) -> float:
    before = after = 0.0
    for at, turn in enumerate(turns):
        for weapon, copies in turn:
            better = sharpened(weapon, boon.effects) if boon.applies(weapon) else weapon
            before += copies * worths(weapon, targets, situation)[at]
            after += copies * worths(better, targets, situation)[at]
    return after / before - 1 if before else 0.0


@lru_cache(maxsize=1 << 12)
def _durability(
    boon: Boon, body: Target, attackers: tuple[Weapon, ...], situation: Situation
) -> float:
    def attacks_to_destroy(target: Target, attacker: Weapon) -> float:
        attack = odds(attacker, target, situation)
        hits = attack.plain_hit + attack.critical_hit
        return hits_to_destroy(target, attacker, situation) / hits

    harder = hardened(body, boon.effects)
    met = filter(boon.applies, attackers) if harder != body else ()
    gain = math.prod(attacks_to_destroy(harder, a) / attacks_to_destroy(body, a) for a in met)
    return math.pow(gain, 1 / len(attackers)) - 1
