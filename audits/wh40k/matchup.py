"""One attack to look at: typed as numbers, or taken from datasheets."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from audits.wh40k.attack import NO_SAVE, Reroll, Situation, Target, Weapon, odds
from audits.wh40k.engine import Outcome, outcomes
from audits.wh40k.weapons import with_keywords
from schemas.dice import Dice, parse_dice
from schemas.errors import AuditError
from schemas.names import slug, unknown
from schemas.weapon_keywords import ANTI, KNOWN, NUMBERED, parse_keywords

_NONE = {"", "-", "none", "no", "n/a"}


class Line(NamedTuple):
    """Some copies of one weapon profile."""

    name: str
    weapon: Weapon
    copies: int = 1


class Bonuses(NamedTuple):
    """What abilities give to every weapon of the attacker."""

    keywords: str = ""
    hit_modifier: int = 0
    wound_modifier: int = 0
    reroll_hits: Reroll = Reroll.NONE
    reroll_wounds: Reroll = Reroll.NONE
    critical_hit: int = 6
    critical_wound: int = 6

    def given_to(self, weapon: Weapon) -> Weapon:
        weapon = weapon._replace(
            hit_modifier=self.hit_modifier,
            wound_modifier=self.wound_modifier,
            reroll_hits=self.reroll_hits,
            reroll_wounds=max(weapon.reroll_wounds, self.reroll_wounds),
            critical_hit=self.critical_hit,
            critical_wound=self.critical_wound,
        )
        keywords = parse_keywords(self.keywords)
        for name, value in keywords:
            if name not in KNOWN and not name.startswith(ANTI):
                raise unknown("weapon keyword", name, [*KNOWN, "Anti-Vehicle 4+"])
            if name.startswith(ANTI) and value not in list("23456"):
                raise AuditError(f"--keywords: {name} needs a roll from 2+ to 6+, as in {name} 4+")
            if name in NUMBERED and not value:
                raise AuditError(f"--keywords: {name} needs its number, as in {name} 1")
        return with_keywords(weapon, keywords)


def play(lines: Sequence[Line], target: Target, situation: Situation) -> list[Outcome]:
    """The outcome before any line attacks, and then after each."""
    if situation.unseen:
        if not situation.edition.unseen:
            raise AuditError("--unseen is modelled for 10th edition only; add --edition 10e")
        if not lines or not all(line.weapon.indirect_fire for line in lines):
            raise AuditError("--unseen needs a weapon with Indirect Fire")
    attacks = [odds(line.weapon, target, situation, line.copies) for line in lines]
    return outcomes([(attacks[:count], target) for count in range(len(attacks) + 1)])


def typed_dice(option: str, text: str) -> Dice:
    try:
        return parse_dice(text.strip())
    except ValueError as error:
        raise AuditError(f'{option}: "{text}" {error}') from None


def typed_roll(option: str, text: str) -> int:
    """`3`, `3+` or `4++`; 7 if there is none."""
    if text.strip().lower() in _NONE:
        return NO_SAVE
    if not (found := re.fullmatch(r"\s*([1-7])\+{0,3}\s*", text)):
        raise AuditError(f'{option}: "{text}" is not a D6 roll; write 2+ to 6+, or none')
    return max(int(found[1]), 2)


def typed_keywords(text: str) -> frozenset[str]:
    """Unit keywords, between commas or spaces."""
    phrases = [slug(phrase) for phrase in re.split(r"[,;/]", text)]
    return frozenset([*phrases, *(word for phrase in phrases for word in phrase.split("-"))])
