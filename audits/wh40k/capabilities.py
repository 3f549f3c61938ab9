"""What the dice say that a unit can do, against the formula's stand-ins."""

from collections.abc import Sequence
from functools import lru_cache

from audits.wh40k.attack import Situation, Target, Weapon, odds
from audits.wh40k.datasheet import Datasheet
from audits.wh40k.engine import Array, Matchup, failed_saves_to_destroy, wounds_without_end
from audits.wh40k.volleys import Volley


def wounds_removed(
    turns: Sequence[list[list[Volley]]], targets: Sequence[Target], situations: Sequence[Situation]
) -> Array:
    """By unit, target and phase (shooting, then melee), each phase starting on fresh models."""
    numbers: dict[object, int] = {}
    matchups: list[Matchup] = []
    picks = []
    for by_target, situation in zip(turns, situations, strict=True):
        for volleys, target in zip(by_target, targets, strict=True):
            for melee in (False, True):
                used = tuple((v.weapon, v.copies) for v in volleys if v.weapon.melee == melee)
                picks.append(numbers.setdefault((used, target, situation), len(matchups)))
                if picks[-1] == len(matchups):
                    matchups.append(([odds(w, target, situation, n) for w, n in used], target))
    return wounds_without_end(matchups)[picks].reshape(len(turns), len(targets), 2)


def hits_to_destroy(sheet: Datasheet, attacker: Weapon, situation: Situation) -> float:
    """The mean number of the attacker's hits that destroy every model."""
    return sum(
        model.number * _hits(model.against(melee=attacker.melee), attacker, situation)
        for model in sheet.models
    )


@lru_cache(maxsize=1 << 14)
def _hits(body: Target, attacker: Weapon, situation: Situation) -> float:
    attack = odds(attacker, body, situation)
    return failed_saves_to_destroy(attack.damage, body.wounds) / attack.plain_through
