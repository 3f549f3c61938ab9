"""The cost of a weapon and of a model, in exact arithmetic, with the paper's names for things."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import floor
from typing import NamedTuple

from audits.epic.parameters import Parameters
from catalog.epic.abilities import Ability
from catalog.epic.cards import Model
from catalog.epic.rolls import written
from catalog.epic.vocabulary import word
from catalog.epic.weapons import Weapon

WEAPONS = "weapon points"
_CLASSES = ("Superheavy", "Infantry", "Unrestricted Move", "Command", "Ork Boyz", "Ork Nobz")


class Term(NamedTuple):
    """One part of one model's cost."""

    name: str
    input: str
    points: Fraction
    thing: str
    """What is paid for, whichever model has it: `move steps`, WEAPONS, or an ability's key."""
    steps: Fraction
    """How much of that thing the model has."""


class Charge(NamedTuple):
    """One of the paper's "Other" terms, before it is priced."""

    name: str
    ability: Ability
    input: str
    times: Fraction = Fraction(1)


@dataclass(frozen=True)
class ModelCost:
    terms: tuple[Term, ...]
    """They add up to a whole number, since the last is the rounding."""
    left_out: tuple[Ability, ...]
    """Abilities that the formula has no price for."""

    @property
    def points(self) -> Fraction:
        return sum((term.points for term in self.terms), Fraction())


def round_half_up(value: Fraction) -> int:
    return floor(value + Fraction(1, 2))


def roll_to_hit(weapon: Weapon, formula: Parameters) -> Fraction:
    """The roll that the line gives, or else the one for a single gun's barrage points."""
    if weapon.to_hit:
        return weapon.to_hit.mean
    assert weapon.barrage
    return Fraction(formula.barrage_to_hit[: round_half_up(weapon.barrage.mean)][-1])


def weapon_cost(weapon: Weapon, formula: Parameters) -> Fraction:
    """Attack Dice x INT[3 + (Range / 5) x ((7 - Roll to Hit) / 6) x (1 - TSM)]."""
    chance = (7 - roll_to_hit(weapon, formula)) / 6
    effect = weapon.range_cm.mean / 5 * chance * (1 - weapon.tsm.mean)
    return weapon.dice.mean * floor(Fraction(formula.weapon_base) + effect)


def model_cost(model: Model, faction: str, formula: Parameters) -> ModelCost:
    """2 x [(Move / 5) + (7 - Save) + CAF + (4 - Morale) + Other] + weapons, rounded."""
    twice = Fraction(formula.model_multiplier)
    terms = [
        Term(name, text, twice * steps, f"{name} steps", steps)
        for name, text, steps in _stats(model, formula)
    ]
    left_out = []
    for name, ability, text, times in other(model, faction, formula):
        if (price := formula.price(ability)) is None:
            left_out.append(ability)
        else:
            steps = times * price.steps
            terms.append(Term(name, text, twice * price.points * steps, price.key, steps))
    for weapon in model.weapons:
        points = weapon_cost(weapon, formula)
        terms.append(Term(weapon.name, weapon.line, points, WEAPONS, points))
    exact = sum((term.points for term in terms), Fraction())
    if rounding := round_half_up(exact) - exact:
        text = f"{written(exact)} to {round_half_up(exact)}"
        terms.append(Term("rounding", text, rounding, "rounding", rounding))
    return ModelCost(tuple(terms), tuple(left_out))


def _stats(model: Model, formula: Parameters) -> Iterator[tuple[str, str, Fraction]]:
    assert model.move_cm and model.caf
    yield "move", f"{model.move_cm}cm", model.move_cm.mean / 5
    yield "save", *((f"{model.save}+", 7 - model.save.mean) if model.save else ("none", Fraction()))
    yield "CAF", f"+{model.caf}".replace("+-", "-"), model.caf.mean
    steady = set(map(word, formula.never_check_morale))
    if model.morale is None or any(word(ability.name) in steady for ability in model.abilities):
        yield "morale", "never checks", Fraction(4 - 1)
    else:
        yield "morale", f"{model.morale}+", Fraction(4 - model.morale)


def other(model: Model, faction: str, formula: Parameters) -> Iterator[Charge]:
    """Everything that a model is charged for from the table of abilities."""
    for name in _classes(model, faction, formula):
        yield Charge(name, Ability(name), name)
    for ability in model.abilities:
        if ability.name not in _CLASSES:
            yield Charge(ability.name, ability, str(ability))
    if extra := _extra_weapons(model, formula):
        text = f"{written(extra)} after the first {formula.extra_weapons.per}"
        yield Charge("extra weapons", Ability("Extra Weapon"), text, extra)
    for weapon in model.weapons:
        for ability in _weapon_abilities(weapon):
            yield Charge(f"{weapon.name} {ability.name}", ability, str(ability))


def _classes(model: Model, faction: str, formula: Parameters) -> Iterator[str]:
    """The charges that a model's type implies, or that stand in for each other."""
    if model.type == "superheavy" or model.has("Superheavy"):
        yield "Superheavy"
    infantry = model.type == "infantry" or model.has("Infantry")
    ork = infantry and word(faction) in map(word, formula.ork_factions)
    if ork or model.has("Ork Boyz") or model.has("Ork Nobz"):
        yield "Ork Nobz" if model.has("Ork Nobz") or model.has("Command") else "Ork Boyz"
    elif infantry:
        yield from ("Infantry", "Command") if model.has("Command") else ("Infantry",)
    elif model.has("Unrestricted Move"):
        yield "Unrestricted Move"


def _extra_weapons(model: Model, formula: Parameters) -> Fraction:
    """How many non-bolter lines, or attack dice, a vehicle has after its first."""
    rule = formula.extra_weapons
    if rule.per == "off" or model.type not in rule.types:
        return Fraction()
    guns = [w for w in model.weapons if not any(word(b) in word(w.name) for b in rule.bolters)]
    count = len(guns) if rule.per == "line" else sum(gun.dice.mean for gun in guns)
    return Fraction(max(count - 1, 0))


def _weapon_abilities(weapon: Weapon) -> list[Ability]:
    """A barrage has the normal template unless it has the large one, and never pays for both."""
    normal, large = Ability("Template"), Ability("Large Template")
    own = [ability for ability in weapon.abilities if ability != normal]
    templated = weapon.barrage or normal in weapon.abilities
    return [normal, *own] if templated and large not in own else own
