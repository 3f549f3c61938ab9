"""What the wording of an ability says about saves, bodyguards and transport."""

import re
from functools import lru_cache
from typing import NamedTuple

from catalog.wh40k.datasheet import Statline
from catalog.wh40k.stats import plain, title
from schemas.dice import parse_dice
from schemas.wh40k import MAX_COUNT

INVULNERABLE = "invulnerable"
FEEL_NO_PAIN = "feel_no_pain"

_HEADING = re.compile(r"(?i)\W*(invulnerable saves?|feel no pain)\b")
_GRANT = re.compile(
    r"(?i)(?P<who>[^.,]{1,80}?) (?:has|have) (?:an? |the )?"
    r"(?:([2-6])\+\*? (invulnerable save|feel no pain)|(invulnerable save|feel no pain)"
    r"(?: of)? ([2-6])\+)(?: ability)?(?P<rest>[^.]*)"
)
_BEARER = re.compile(
    r"(?i)(this|the bearer|models? in th|all models in th)(?!.*\b(that|if|while)\b)"
)
_AGAINST = {"ranged": "ranged", "melee": "melee", "mortal": "mortal wounds", "psychic": "psychic"}
_RULE = re.compile(r"(?i)(.+?)[ ,:]+\(?((?:\d*D)?\d+(?:\+\d+)?)[+\"*]*\)?")
_ATTACHED = re.compile(r"(?is)attached to (?:any of |one of )?the following[^:\n]*[:\n]+(.*)")
_BULLET = re.compile(r"[\u25a0\u25aa\u2022\u25cf]|^\s*[-*] ?", re.MULTILINE)
_CAPACITY = re.compile(r"(?i)transport capacity of (\d{1,9})|can transport (?:up to )?(\d{1,9})")


class Save(NamedTuple):
    """A save that an ability gives all the time."""

    kind: str
    roll: int
    against: str | None
    who: str
    """The words that say which models have it, in lower case."""


def is_save_heading(name: str) -> bool:
    """Whether an ability is only there to state an invulnerable save or Feel No Pain."""
    return bool(_HEADING.match(name))


@lru_cache(maxsize=1 << 13)
def save_in(name: str, text: str) -> Save | None:
    heading = _HEADING.match(name)
    if not heading and "+" not in text:
        return None
    grant = _GRANT.search(text) if heading else _GRANT.match(text)
    if grant and (heading or _BEARER.match(grant["who"])):
        kind, roll = _kind(grant[3] or grant[4]), int(grant[2] or grant[5])
        rest = grant["rest"].strip().lower()
        if other := re.match(r"against \w+ attacks,? and (?:an? )?([2-6])\+ invul", rest):
            roll, rest = max(roll, int(other[1])), ""
        return Save(kind, roll, against(rest), f"{name} {grant['who']}".lower())
    if heading and (bare := re.search(r"([2-6])\+", f"{text} {name}")):
        return Save(_kind(heading[1]), int(bare[1]), against(text[bare.end() :]), name.lower())
    return None


def with_save(stats: Statline, save: Save) -> Statline:
    """The line with a save, if that is better. One that always applies beats a limited one."""
    is_pain = save.kind == FEEL_NO_PAIN
    roll, against = getattr(stats, save.kind), getattr(stats, f"{save.kind}_against")
    explains = roll == save.roll and save.against and not against and not is_pain
    if roll and not explains and (bool(against), roll) <= (bool(save.against), save.roll):
        return stats
    if is_pain:
        return stats._replace(feel_no_pain=save.roll, feel_no_pain_against=save.against)
    return stats._replace(invulnerable=save.roll, invulnerable_against=save.against)


def against(words: str) -> str | None:
    """What the words after a save limit it to."""
    words = words.lower().strip("*( ")
    if found := re.match(r"(?:against )?(ranged|melee|mortal|psychic)", words):
        return _AGAINST[found[1]]
    return "other" if re.match(r"(against|while|if|when|until|unless|during)\b", words) else None


@lru_cache(maxsize=1 << 10)
def rule_parts(name: str) -> tuple[str, str | None]:
    """`Deadly Demise` and `D3` for `Deadly Demise D3`."""
    name = plain(name)
    if found := _RULE.fullmatch(name):
        try:
            return title(found[1]), str(parse_dice(found[2]))
        except ValueError:
            pass
    return title(name), None


def bodyguards(text: str) -> list[str]:
    """The units listed in a Leader or Support ability, whose line breaks are still in it."""
    if not (found := _ATTACHED.search(text.replace("**", "").replace("^^", ""))):
        return []
    names: list[str] = []
    for line in filter(None, map(plain, _BULLET.sub("\n", found[1]).splitlines())):
        listed, _, after = line.partition(". ")
        parts = [part.strip(" .'*") for part in re.split(r"[,;]", re.sub(r"\(.*?\)", "", listed))]
        if re.search(r"(?i)\b(you|can|must|this|cannot)\b", listed):
            break
        names += filter(None, map(title, parts))
        if after:
            break
    return names


def capacity(text: str) -> int | None:
    found = _CAPACITY.search(text)
    return min(int(found[1] or found[2]), MAX_COUNT) if found else None


def _kind(words: str) -> str:
    return INVULNERABLE if words.lower().startswith("inv") else FEEL_NO_PAIN
