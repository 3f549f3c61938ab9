"""What the dice say that units can do against a formula's stand-ins."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from audits.wh40k.attack import Situation, Target, Weapon, odds
from audits.wh40k.datasheet import Datasheet
from audits.wh40k.engine import (
    MAX_DAMAGE,
    Array,
    Matchup,
    check_damage,
    failed_saves_to_destroy,
    most_hits,
    wounds_without_end,
)
from audits.wh40k.parameters import Parameters
from audits.wh40k.volleys import Volley

type Measures = dict[str, Array]
"""Numbers that describe each unit, by the names that formulas know them by."""


class Fighter(NamedTuple):
    """A unit with its loadouts chosen."""

    sheet: Datasheet
    situation: Situation
    turns: list[list[Volley]]
    """Its volleys against each stand-in target."""


def capabilities(fighters: Sequence[Fighter], parameters: Parameters) -> Measures:
    removed = _wounds_removed(fighters, parameters.stand_in_targets)
    damage, melee = removed.sum(axis=2), removed[:, :, 1].mean(axis=1)
    attackers = parameters.stand_in_attackers
    hits = np.array([_hits_to_destroy(fighter, attackers) for fighter in fighters])
    hits = hits.reshape(len(fighters), len(attackers))
    overall = damage.mean(axis=1)
    durability = np.exp(np.log(hits).mean(axis=1))
    return {
        **{f"damage into {name}": damage[:, at] for at, name in enumerate(parameters.targets)},
        **{
            f"durability against {name}": hits[:, at]
            for at, name in enumerate(parameters.attackers)
        },
        "damage": overall,
        "melee share": melee / np.where(overall > 0, overall, 1),
        "durability": durability,
        # Cost rises about as this falls, so a perk times this is worth a flat number of points.
        "smallness": (durability / 10 * (1 + overall / 4) / 2) ** -0.5,
    }


def check_limits(fighter: Fighter, targets: Sequence[Target]) -> None:
    """Refuse one unit now, so that it cannot stop the batch."""
    largest = max(targets, key=lambda target: target.models)
    volleys = {(v.profile.name, v.copies): v for turn in fighter.turns for v in turn}
    for volley in volleys.values():
        # Half of the engine's limit leaves room for what abilities add.
        check_damage((volley.weapon.damage, volley.weapon.melta), MAX_DAMAGE // 2)
        most_hits(odds(volley.weapon, largest, fighter.situation, volley.copies))


@lru_cache(maxsize=1 << 14)
def hits_to_destroy(body: Target, attacker: Weapon, situation: Situation) -> float:
    """The mean number of the attacker's hits that destroy one model."""
    attack = odds(attacker, body, situation)
    return failed_saves_to_destroy(attack.damage, body.wounds) / attack.plain_through


def _hits_to_destroy(fighter: Fighter, attackers: Sequence[Weapon]) -> list[float]:
    return [
        sum(
            model.number
            * hits_to_destroy(model.against(melee=attacker.melee), attacker, fighter.situation)
            for model in fighter.sheet.models
        )
        for attacker in attackers
    ]


def _wounds_removed(fighters: Sequence[Fighter], targets: Sequence[Target]) -> Array:
    """By unit, target and phase (shooting, then melee), each phase starting on fresh models."""
    numbers: dict[object, int] = {}
    matchups: list[Matchup] = []
    picks = []
    for _, situation, turns in fighters:
        for volleys, target in zip(turns, targets, strict=True):
            for melee in (False, True):
                used = tuple((v.weapon, v.copies) for v in volleys if v.weapon.melee == melee)
                picks.append(numbers.setdefault((used, target, situation), len(matchups)))
                if picks[-1] == len(matchups):
                    matchups.append(([odds(w, target, situation, n) for w, n in used], target))
    return wounds_without_end(matchups)[picks].reshape(len(fighters), len(targets), 2)
