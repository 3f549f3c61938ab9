"""Measures of how a unit deals its damage: from how far, and with what weapons."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from audits.wh40k.attack import Target
from audits.wh40k.capabilities import Fighter, Measures
from audits.wh40k.volleys import turns, worths
from schemas.weapon_keywords import KNOWN

_CHARGE_IN = 7
_TABLE_IN = 60
_NAMES = ("threat range", "gain up close", "gain from options", *(f"{k} share" for k in KNOWN))


def tactics(fighters: Sequence[Fighter], targets: tuple[Target, ...]) -> Measures:
    """A gain is in long-run damage, as a fraction. A share is of that damage."""
    rows = [_tactics(fighter, targets) for fighter in fighters]
    return {name: np.array([row.get(name, 0.0) for row in rows]) for name in _NAMES}


def _tactics(fighter: Fighter, targets: tuple[Target, ...]) -> dict[str, float]:
    sheet, situation, chosen = fighter
    close = situation._replace(half_range=True, charged=True)
    sums: Counter[str] = Counter()
    total = 0.0
    for at, volleys in enumerate(chosen):
        for profile, weapon, copies, worth in volleys:
            reach = sheet.models[0].move + (profile.range_in or _CHARGE_IN)
            found = {f"{keyword.name} share": worth for keyword in profile.keywords}
            found["threat range"] = worth * min(reach, _TABLE_IN)
            if weapon.lance or weapon.melta.mean or weapon.rapid_fire.mean:
                found["gain up close"] = max(copies * worths(weapon, targets, close)[at] - worth, 0)
            sums.update(found)
            total += worth
    if not total:
        return {}
    usual = sum(v.worth for each in turns(sheet, targets, situation, best=False) for v in each)
    # An unarmed default must not make the gain endless, so both have a wound a target added.
    gain = (total + len(targets)) / (usual + len(targets)) - 1
    return {name: each / total for name, each in sums.items()} | {
        "gain from options": round(gain, 9)
    }
