"""What NetEpic Gold's rules mean for a model: its abilities and its weapons' rates of fire."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from catalog.epic.abilities import MAX_NAME, Abilities, Ability, parse_ability, phrases
from catalog.epic.cards import Model
from catalog.epic.rolls import ONE
from catalog.epic.vocabulary import NONE, word
from catalog.epic.weapons import Weapon, named_apart, parse_weapon

RULES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
_POINT_DEFENCE = "Point Defence"
_PROSE = Ability("Special Rules")
"""Stands for sentences that are too long to serve as a name."""
_MOST_WORDS = 4


def matches(pattern: str, text: str) -> bool:
    return bool(re.search(pattern, text, re.IGNORECASE))


def meaning_of(text: str, patterns: Mapping[str, str]) -> str | None:
    """The first name whose pattern is in a text."""
    return next((name for name, pattern in patterns.items() if matches(pattern, text)), None)


def with_rules(model: Model, names: Iterable[str], notes: Iterable[str], battery: int) -> Model:
    """A model with its named rules and the lines of its special rules, in a battery of so many."""
    sentences = [each for note in notes for each in re.split(r"(?<=\.) (?=[A-Z\d])", note) if each]
    for text, is_name in [*((name, True) for name in names), *((it, False) for it in sentences)]:
        text = text[:1000] if not is_name else text[:MAX_NAME]
        if rate := next((r for pattern, r in RULES["rates"].items() if matches(pattern, text)), ""):
            model = _at_rate(model, text, Fraction(rate), battery)
        elif matches(RULES["army_list"], text) and (is_name or len(text.split()) < 10):
            continue
        elif name := meaning_of(text, RULES["abilities"]):
            model = _with_ability(model, Ability(name), text)
        else:
            for ability in [parse_ability(text)] if is_name else _abilities_in(text, model):
                model = _with_ability(model, ability, text)
    return replace(model, weapons=named_apart(model.weapons))


def _abilities_in(sentence: str, model: Model) -> list[Ability]:
    """The abilities in `Rail Cannon - Turret, Penetrating +3`, or in a sentence of a few words."""
    head, dash, tail = sentence.partition(" - ")
    of_weapon = dash and _named_in(head, model)
    listed = phrases(tail.replace(" / ", ",") if of_weapon else re.sub("[,;]", "", sentence))
    if any(len(each.split()) > _MOST_WORDS or len(each) > MAX_NAME for each in listed):
        return [_PROSE]
    return list(map(parse_ability, listed))


def _named_in(text: str, model: Model) -> list[Weapon]:
    """The weapons that a text speaks of, by their whole names or else their last words."""
    spoken = word(text)
    whole = [each for each in model.weapons if word(each.name).rstrip("s") in spoken]
    return whole or [it for it in model.weapons if word(it.name.split()[-1]).rstrip("s") in spoken]


def _subject(text: str, model: Model) -> Weapon | None:
    """The one weapon that a rule can be about."""
    guns = _named_in(text, model) or [it for it in model.weapons if it.name != _POINT_DEFENCE]
    return guns[0] if len(guns) == 1 else None


def _swapped(model: Model, old: Weapon, new: Weapon) -> Model:
    return replace(model, weapons=tuple(new if each is old else each for each in model.weapons))


def _at_rate(model: Model, text: str, rate: Fraction, battery: int) -> Model:
    # The source often says it twice: in the weapon's line, and again as a rule.
    if any(weapon.rate == rate for weapon in model.weapons):
        return model
    if not (weapon := _subject(text, model)):
        return _with_ability(model, Ability("Rate of Fire"), "")
    apart = weapon.barrage and weapon.dice == ONE and matches(RULES["fires_apart"], text)
    return _swapped(model, weapon, weapon.firing(rate * battery if apart else rate))


def _with_ability(model: Model, ability: Ability, text: str) -> Model:
    if ability.name == _POINT_DEFENCE or word(ability.name) == "pointdefencex":
        if any(weapon.name == _POINT_DEFENCE for weapon in model.weapons):
            return model
        if ability.amount and ability.amount <= 100 and (gun := parse_weapon(str(ability))):
            return replace(model, weapons=(*model.weapons, gun))
    if word(ability.name) in (model.type, "", *NONE):
        return model
    if ability.name in RULES["weapon_abilities"]:
        named = _named_in(text, model) if text != ability.name else []
        if any(
            each.name == ability.name for gun in named or model.weapons for each in gun.abilities
        ):
            return model
        if gun := _subject(text, model):
            return _swapped(model, gun, replace(gun, abilities=_added(gun.abilities, ability)))
    elif any(ability in weapon.abilities for weapon in model.weapons):
        return model
    return replace(model, abilities=_added(model.abilities, ability))


def _added(abilities: Abilities, ability: Ability) -> Abilities:
    """Of two numbers for one ability the greater stands, since the formula prices the maximum."""
    same = [each for each in abilities if word(each.name) == word(ability.name)]
    best = max([*same, ability], key=lambda each: each.amount or 0)
    return tuple(sorted({*abilities}.difference(same) | {best}))
