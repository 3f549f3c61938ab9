"""What a unit attacks a target with."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from audits.wh40k.attack import Situation, Target, Weapon, odds
from audits.wh40k.datasheet import Datasheet, Profile
from audits.wh40k.engine import failed_saves_to_destroy, mean_failed_saves
from audits.wh40k.loadout import aims_of, best_loadouts, default_loadout, used


class Volley(NamedTuple):
    """The attacks of every copy of one weapon profile."""

    profile: Profile
    weapon: Weapon
    copies: int
    worth: float
    """The wounds that they remove a turn, in the long run."""


def turns(
    sheet: Datasheet,
    targets: Sequence[Target],
    situation: Situation,
    *,
    best: bool = True,
    armed: Callable[[Weapon], Weapon | None] = lambda weapon: weapon,
) -> list[list[Volley]]:
    """Against each target, the volleys of the best legal free loadout, or else of the default.

    `armed` improves a weapon, or rules it out. The most damaging weapon attacks first.
    """
    targets = tuple(targets)
    usual = () if best else default_loadout(sheet)
    if not best:
        carried = {weapon for kit in usual for weapon in kit}
        sheet = sheet._replace(profiles=tuple(p for p in sheet.profiles if p.weapon in carried))
    weapons = [armed(profile.armed) for profile in sheet.profiles]
    idle = (0.0,) * len(targets)
    by_profile = [worths(weapon, targets, situation) if weapon else idle for weapon in weapons]
    by_target = [[each[at] for each in by_profile] for at in range(len(targets))]
    aims = aims_of(sheet, by_target)
    loadouts = best_loadouts(sheet, aims) if best else [usual] * len(aims)
    found = []
    for loadout, uses, worth in zip(loadouts, aims, by_target, strict=True):
        counts: Counter[int] = Counter()
        for kit, models in Counter(loadout).items():
            for index in used(kit, uses):
                counts[index] += models
        order = sorted(counts, key=lambda index: (-worth[index], weapons[index] or ()))
        found.append(
            [
                Volley(sheet.profiles[index], weapon, counts[index], counts[index] * worth[index])
                for index in order
                if (weapon := weapons[index])
            ]
        )
    return found


@lru_cache(maxsize=1 << 15)
def worths(weapon: Weapon, targets: tuple[Target, ...], situation: Situation) -> tuple[float, ...]:
    """The wounds that a weapon removes a turn from each target in the long run, which add up."""
    attacks = [(odds(weapon, target, situation), target.wounds) for target in targets]
    return tuple(
        mean_failed_saves(each) * wounds / failed_saves_to_destroy(each.damage, wounds)
        for each, wounds in attacks
    )
