"""The features of a card that a fitted formula may price, in groups that a formula chooses from."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from math import nan

from audits.heroscape.cards import Card
from audits.heroscape.combat import Combat
from audits.heroscape.parameters import Prices, Yace
from audits.heroscape.yace import TURNS, price_of, steps, variables
from audits.regression.design import Feature
from schemas.heroscape import TYPES
from schemas.names import slug

KINDS = {
    "special attack": ("special attack",),
    "extra attacks": ("extra attacks", "second turn"),
    "wounds without attacking": ("d20 attack", "direct wounds"),
    "attack bonus": ("attack bonus", "double skulls", "d20 boost", "reach"),
    "defense bonus": ("defense bonus", "automatic shields", "d20 defense"),
    "counter": ("counter",),
    "situational": ("situational",),
    "flying": ("flying", "stealth flying"),
    "disengage": ("disengage", "stealth flying"),
    "terrain": ("terrain", "climb"),
    "mobility": ("mobility", "move bonus", "deployment"),
    "wide aura": ("wide aura",),
    "aura": ("aura",),
    "support": ("support", "healing"),
    "ally movement": ("ally movement",),
    "bonding": ("bonding",),
    "command": ("command",),
    "order markers": ("order markers",),
    "regeneration": ("regeneration",),
    "revival": ("revival",),
    "mind control": ("mind control",),
    "hindrance": ("hindrance",),
    "drawback": ("drawback",),
    "utility": ("utility",),
}
"""Each feature, and the kinds of power that give it. Rare kinds go with the most alike."""
KIND_PENALTY = 3.0
"""Powers of one kind vary far more than a point of any stat does, so their price is held back."""
CROSSOVER_PENALTY = 0.01
"""A line's level is left free, so that none of it leaks into the prices of stats."""

_ROLLED = ("special attack", "d20 attack", "d20 boost", "d20 defense", "extra attacks")
_IN_YACE = (*_ROLLED, "automatic shields", "shared life", "frenzy", "betrayal")


@dataclass(frozen=True)
class Reading:
    """A card, and what several features work out from it."""

    card: Card
    yace: Yace

    @cached_property
    def adjusted(self) -> dict[str, float]:
        return variables(steps(self.card, self.yace))

    @cached_property
    def combat(self) -> Combat:
        return Combat.of(self.card, self.yace)


@dataclass(frozen=True)
class Measure:
    feature: Feature
    of: Callable[[Reading], float]
    counts: tuple[str, ...] = ()
    """The kinds of power that it takes into account."""


def _yace(yace: Yace) -> Iterator[Measure]:
    """The variables that this edition of YACE prices, each beside that price."""
    moving = ("flying", "stealth flying", "disengage", "terrain", "climb")

    def measure(variable: str, name: str, step: str) -> Measure:
        feature = Feature(name, "YACE", step, stated=price_of(variable, yace))
        return Measure(feature, lambda it: it.adjusted[variable], _IN_YACE + moving)

    for variable in Prices.__struct_fields__:
        if variable != "constant" and price_of(variable, yace):
            step = "has it" if variable == "common_squad" else "+1"
            yield measure(variable, variable.replace("_", " "), step)
    yield measure(TURNS, "frenzy and betrayal", "a YACE point")


def _stats(_: Yace) -> Iterator[Measure]:
    def stat(name: str, plain: int, of: Callable[[Reading], float]) -> Measure:
        return Measure(Feature(name, "stats", "+1", baseline=plain), of)

    yield stat("lives", 4, lambda it: it.adjusted["lives"])
    yield stat("figures", 1, lambda it: it.card.figures)
    yield stat("move", 5, lambda it: it.card.move + it.card.amount("move bonus"))
    yield stat("range", 1, lambda it: it.card.range)
    yield stat("attack", 3, lambda it: it.card.attack)
    yield stat("defense", 3, lambda it: it.card.defense)
    yield stat("attack x lives", 12, lambda it: it.card.attack * it.adjusted["lives"])
    yield stat("defense x lives", 12, lambda it: it.card.defense * it.adjusted["lives"])
    yield stat(
        "attack x defense x lives",
        36,
        lambda it: it.card.attack * it.card.defense * it.adjusted["lives"],
    )


def _types(_: Yace) -> Iterator[Measure]:
    def measure(card_type: str) -> Measure:
        return Measure(Feature(card_type, "type"), lambda it: it.card.type == card_type)

    # A unique hero is the base, and no official squad is uncommon.
    return (measure(each) for each in TYPES if each not in ("unique hero", "uncommon squad"))


def _combat(_: Yace) -> Iterator[Measure]:
    def expected(name: str, step: str, of: Callable[[Combat], float]) -> Measure:
        counts = (*_IN_YACE, "attack bonus", "defense bonus", "double skulls")
        return Measure(Feature(name, "combat", step), lambda it: of(it.combat), counts)

    yield expected("damage", "+1 wound", lambda combat: combat.damage)
    yield expected("damage weighted by range", "+1 wound", lambda combat: combat.threat)
    yield expected("survival", "+1 attack", lambda combat: combat.survival)
    yield expected("strength", "+1", lambda combat: combat.strength)
    yield expected("special attack damage", "+1 wound", lambda combat: combat.special_damage)
    yield expected("special attack range", "+1", lambda combat: combat.special_range)
    yield Measure(
        Feature("strength x adjusted move", "combat", "+1"),
        lambda it: it.combat.strength * it.adjusted["adjusted_move"],
    )
    yield Measure(
        Feature("frenzy and betrayal", "combat", "a YACE point"), lambda it: it.adjusted[TURNS]
    )


def _kinds(_: Yace) -> Iterator[Measure]:
    def measure(name: str, kinds: tuple[str, ...]) -> Measure:
        feature = Feature(name, "kind of power", penalty=KIND_PENALTY)
        return Measure(feature, lambda it: it.card.has(*kinds), kinds)

    return (measure(name, kinds) for name, kinds in KINDS.items())


def _crossovers(yace: Yace) -> Iterator[Measure]:
    def measure(line: str, factions: set[str]) -> Measure:
        feature = Feature(f"{line} card", "crossover", penalty=CROSSOVER_PENALTY)
        return Measure(feature, lambda it: slug(it.card.faction) in factions)

    return (measure(line, set(map(slug, each))) for line, each in yace.crossovers.items())


def _squad(_: Yace) -> Iterator[Measure]:
    yield Measure(Feature("squad", "squad"), lambda it: it.card.is_squad)


def _bonding(_: Yace) -> Iterator[Measure]:
    yield Measure(
        Feature("squad that bonds", "bonding"),
        lambda it: it.card.is_squad and it.card.has("bonding"),
        ("bonding",),
    )


def _height(_: Yace) -> Iterator[Measure]:
    yield Measure(
        Feature("height", "height", "+1", baseline=5),
        lambda it: nan if it.card.height is None else it.card.height,
    )


GROUPS = {
    "yace": _yace,
    "stats": _stats,
    "types": _types,
    "combat": _combat,
    "kinds": _kinds,
    "crossovers": _crossovers,
    "squad": _squad,
    "bonding": _bonding,
    "height": _height,
}
