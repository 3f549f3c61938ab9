"""Abilities that change the dice: found in their text by a formula's patterns, and then played."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import polars as pl

from audits.wh40k.attack import Reroll, Target, Weapon
from audits.wh40k.parameters import Abilities, Effect
from audits.wh40k.perks import described, matches
from audits.wh40k.weapons import with_keywords
from catalog.catalogue import Catalogue
from schemas.weapon_keywords import parse_keywords

OWN = "itself"


class Boon(NamedTuple):
    """What one ability does to the dice."""

    whom: str
    """OWN, or one of the formula's other beneficiaries."""
    share: float
    """How much of the time it applies."""
    ranged: bool
    melee: bool
    effects: tuple[Effect, ...]

    def applies(self, weapon: Weapon) -> bool:
        return self.melee if weapon.melee else self.ranged


def boons(catalogue: Catalogue, unit_ids: Sequence[str], reading: Abilities) -> list[list[Boon]]:
    """Each unit's abilities that have an effect, with its default wargear."""
    abilities = described(catalogue).select("unit_id", "fact")
    texts = abilities["fact"].unique()
    texts = texts.filter(~matches(texts, reading.ignored))

    def first[T](patterns: Sequence[tuple[str, T]], otherwise: T) -> list[T]:
        found = [otherwise] * len(texts)
        for pattern, value in reversed(patterns):
            for at in matches(texts, pattern).arg_true():
                found[at] = value
        return found

    effects = defaultdict(list)
    for effect in reading.effects.values():
        for at in matches(texts, effect.text).arg_true():
            effects[at].append(effect)
    whom = first([(text, name) for name, text in reading.beneficiaries.items()], OWN)
    share = first([(each.text, each.share) for each in reading.conditions.values()], 1.0)
    ranged, melee = (first([(text, True)], False) for text in (reading.ranged, reading.melee))
    by_text = {
        texts[at]: Boon(
            whom[at], share[at], ranged[at] >= melee[at], melee[at] >= ranged[at], tuple(found)
        )
        for at, found in effects.items()
    }
    by_unit = defaultdict(list)
    for unit, text in abilities.filter(pl.col("fact").is_in(list(by_text))).iter_rows():
        by_unit[unit].append(by_text[text])
    return [by_unit[unit] for unit in unit_ids]


@lru_cache(maxsize=1 << 14)
def sharpened(weapon: Weapon, effects: tuple[Effect, ...]) -> Weapon:
    for effect in effects:
        weapon = with_keywords(weapon, parse_keywords(effect.keywords))._replace(
            attacks=weapon.attacks.plus(effect.attacks),
            strength=weapon.strength + effect.strength,
            ap=weapon.ap - effect.ap,
            damage=weapon.damage.plus(effect.damage),
            hit_modifier=weapon.hit_modifier + effect.hit,
            wound_modifier=weapon.wound_modifier + effect.wound,
            reroll_hits=max(weapon.reroll_hits, Reroll[effect.reroll_hits.upper()]),
            reroll_wounds=max(weapon.reroll_wounds, Reroll[effect.reroll_wounds.upper()]),
            critical_hit=min(weapon.critical_hit, effect.critical_hit),
        )
    return weapon


def hardened(body: Target, effects: tuple[Effect, ...]) -> Target:
    for effect in effects:
        body = body._replace(
            invulnerable=min(body.invulnerable, effect.invulnerable),
            feel_no_pain=min(body.feel_no_pain, effect.feel_no_pain),
            hit_modifier=body.hit_modifier - effect.harder_to_hit,
            wound_modifier=body.wound_modifier - effect.harder_to_wound,
            ap_reduction=body.ap_reduction + effect.ap_reduction,
            damage_reduction=body.damage_reduction + effect.damage_reduction,
            halve_damage=body.halve_damage or effect.halve_damage,
        )
    return body
