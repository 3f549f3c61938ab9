"""The rules of one attack: from a weapon, a target and a situation to the odds of each roll."""

from enum import IntEnum
from functools import cache
from typing import NamedTuple

from audits.wh40k.editions import Edition
from schemas.dice import Dice

NO_SAVE = 7
NO_DICE = Dice()


class Reroll(IntEnum):
    """Which dice are rolled again. A greater right includes the lesser ones."""

    NONE = 0
    ONES = 1
    FAILED = 2
    FISH = 3
    """Everything that is not a critical."""


class Weapon(NamedTuple):
    """A weapon profile, with whatever its bearer's abilities add."""

    attacks: Dice
    skill: int
    strength: int
    ap: int
    damage: Dice
    melee: bool = False
    torrent: bool = False
    heavy: bool = False
    lance: bool = False
    psychic: bool = False
    conversion: bool = False
    indirect_fire: bool = False
    ignores_cover: bool = False
    lethal_hits: bool = False
    devastating_wounds: bool = False
    sustained_hits: Dice = NO_DICE
    rapid_fire: Dice = NO_DICE
    melta: Dice = NO_DICE
    blast: int = 0
    """Attacks for every five models in the target: Blast, or Cleave in melee."""
    anti: tuple[tuple[str, int], ...] = ()
    hit_modifier: int = 0
    wound_modifier: int = 0
    reroll_hits: Reroll = Reroll.NONE
    reroll_wounds: Reroll = Reroll.NONE
    critical_hit: int = 6
    critical_wound: int = 6


class Target(NamedTuple):
    """A unit of like models. Keywords are slugs."""

    toughness: int
    save: int
    wounds: int
    models: int = 1
    invulnerable: int = NO_SAVE
    feel_no_pain: int = NO_SAVE
    keywords: frozenset[str] = frozenset()
    stealth: bool = False
    hit_modifier: int = 0
    wound_modifier: int = 0
    ap_reduction: int = 0
    damage_reduction: int = 0
    halve_damage: bool = False
    reroll_saves: Reroll = Reroll.NONE


class Situation(NamedTuple):
    edition: Edition
    stationary: bool = False
    half_range: bool = False
    cover: bool = False
    charged: bool = False
    unseen: bool = False
    decline_lethal_hits: bool = False
    """Roll to wound in spite of Lethal Hits, if the edition allows it and it does better."""


class Damage(NamedTuple):
    """What decides the wounds that one failed save costs."""

    rolls: tuple[Dice, Dice]
    """The weapon's own, then Melta's, which is added after halving."""
    halved: bool
    reduction: int
    feel_no_pain: int


class Odds(NamedTuple):
    """A weapon against a target, with every rule applied. An unsaved hit gets through."""

    attacks: tuple[Dice, ...]
    """What each copy of the weapon rolls for its attacks."""
    copies: int
    plain_hit: float
    critical_hit: float
    extra_hits: Dice
    plain_through: float
    critical_through: float
    damage: Damage


def odds(weapon: Weapon, target: Target, situation: Situation, copies: int = 1) -> Odds:
    """The odds of `copies` of a weapon that attack together."""
    edition, ranged = situation.edition, not weapon.melee
    unseen = situation.unseen and weapon.indirect_fire
    sheltered = situation.cover or unseen or (target.stealth and edition.stealth_is_cover)
    cover = ranged and sheltered and not weapon.ignores_cover

    plain_hit, critical_hit = _hit(weapon, target, situation, cover)
    plain_wound, critical_wound = _wound(weapon, target, situation)
    unsaved = _unsaved(weapon, target, edition, cover)
    through = plain_wound * unsaved + critical_wound * (1 if weapon.devastating_wounds else unsaved)
    critical_through = unsaved if weapon.lethal_hits else through
    if situation.decline_lethal_hits and edition.lethal_hits_optional:
        critical_through = max(critical_through, through)

    attacks = [weapon.attacks]
    if weapon.blast:
        attacks.append(Dice(bonus=weapon.blast * (target.models // 5)))
    if situation.half_range:
        attacks.append(weapon.rapid_fire)
    damage = Damage(
        (weapon.damage, weapon.melta if situation.half_range else NO_DICE),
        target.halve_damage,
        target.damage_reduction,
        target.feel_no_pain,
    )
    extra = weapon.sustained_hits
    return Odds(
        tuple(attacks), copies, plain_hit, critical_hit, extra, through, critical_through, damage
    )


def wound_roll(strength: int, toughness: int) -> int:
    """The roll that wounds."""
    if strength > toughness:
        return 2 if strength >= 2 * toughness else 3
    if strength < toughness:
        return 6 if 2 * strength <= toughness else 5
    return 4


def _hit(weapon: Weapon, target: Target, situation: Situation, cover: bool) -> tuple[float, float]:
    if weapon.torrent:
        return 1.0, 0.0
    edition, least = situation.edition, 2
    skill = weapon.skill + edition.cover_skill * cover
    modifiers = [weapon.hit_modifier, target.hit_modifier, weapon.heavy and situation.stationary]
    if target.stealth and not weapon.melee:
        modifiers.append(edition.stealth_hit)
    if situation.unseen and weapon.indirect_fire and edition.unseen:
        modifiers.append(edition.unseen.hit)
        least = edition.unseen.least_hit
    if weapon.psychic and edition.psychic_ignores_penalties:
        skill, modifiers = weapon.skill, [max(modifier, 0) for modifier in modifiers]
    needed = max(skill - _capped(sum(modifiers), edition), least)
    critical = weapon.critical_hit
    if weapon.conversion and not situation.half_range:
        critical = min(critical, max(needed, 4))
    return _roll(needed, max(critical, least), weapon.reroll_hits)


def _wound(weapon: Weapon, target: Target, situation: Situation) -> tuple[float, float]:
    modifier = weapon.wound_modifier + target.wound_modifier + (weapon.lance and situation.charged)
    needed = wound_roll(weapon.strength, target.toughness) - _capped(modifier, situation.edition)
    critical = weapon.critical_wound
    for keyword, roll in weapon.anti:
        if keyword in target.keywords:
            critical = min(critical, roll)
    return _roll(needed, critical, weapon.reroll_wounds)


def _unsaved(weapon: Weapon, target: Target, edition: Edition, cover: bool) -> float:
    ap = min(weapon.ap + target.ap_reduction, 0)
    armour = target.save - ap
    if cover and (ap or target.save > edition.cover_useless_at):
        armour -= edition.cover_save
    return 1 - _roll(min(armour, target.invulnerable), 7, target.reroll_saves)[0]


def _capped(modifier: int, edition: Edition) -> int:
    return max(-edition.modifier_cap, min(modifier, edition.modifier_cap))


@cache
def _roll(needed: int, critical: int, reroll: Reroll) -> tuple[float, float]:
    """The chances of a plain success and of a critical. A 1 fails, and a critical succeeds."""
    criticals = 7 - max(critical, 2)
    plain = max(7 - max(needed, 2) - criticals, 0)
    again = (0, 1, 6 - plain - criticals, 6 - criticals)[reroll]
    kept = 0 if reroll is Reroll.FISH else plain
    return (kept + again * plain / 6) / 6, (criticals + again * criticals / 6) / 6
