"""YACE, IshMEL's Yet Another Cost Estimator: a price for each of a few variables."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from audits.heroscape import d20
from audits.heroscape.attacks import Attack, normal_attacks, special_attacks
from audits.heroscape.cards import Card
from audits.heroscape.parameters import Yace

MOVEMENT = {
    "flying": ("flying",),
    "stealth flying": ("flying", "disengage"),
    "disengage": ("disengage",),
    "terrain": ("terrain",),
    "climb": ("climb",),
}
"""The multipliers that each kind of power brings. A card has each at most once."""

TURNS = "turns"
"""The variable for what Frenzy and betrayal add to the rest of the cost. It is in points."""


class Step(NamedTuple):
    """A cost term, as what it adds to the formula's variables."""

    term: str
    input: str
    adds: Mapping[str, float]


def steps(card: Card, yace: Yace) -> list[Step]:
    """The printed stats, and then each power that YACE prices."""
    found = [
        *printed(card, yace),
        *_adjusted_move(card, yace),
        *_defense(card, yace),
        *_attacks(card, yace),
    ]
    for name, factor, working in turn_factors(card, yace):
        # A multiplier would turn a gift into a discount below zero.
        cost = max(points(variables(found), yace), 0)
        text = f"x{factor:.3g} of {cost:.4g} ({working})"
        found.append(Step(name, text, {TURNS: cost * (factor - 1)}))
    return found


def variables(found: Iterable[Step]) -> dict[str, float]:
    total: dict[str, float] = defaultdict(float)
    for step in found:
        for variable, amount in step.adds.items():
            total[variable] += amount
    return total


def price_of(variable: str, yace: Yace) -> float:
    return 1.0 if variable == TURNS else float(getattr(yace.prices, variable))


def points(amounts: Mapping[str, float], yace: Yace) -> float:
    return sum(amount * price_of(variable, yace) for variable, amount in amounts.items())


def printed(card: Card, yace: Yace) -> Iterator[Step]:
    """The steps that are due to no power."""
    yield _lives(card, yace)
    yield Step("move", str(card.move), {"adjusted_move": card.move})
    yield Step("range", str(card.range), {"range": card.range})
    yield Step("attack", str(card.attack), {"attack": card.attack})
    yield Step("defense", str(card.defense), {"defense": card.defense})
    yield Step("attacks per turn", str(card.figures), {"attacks_per_turn": card.figures})
    if card.type == "common squad":
        yield Step("common squad", "yes", {"common_squad": 1})
    yield Step("constant", "every card", {"constant": 1})


def _lives(card: Card, yace: Yace) -> Step:
    if not card.is_squad:
        return Step("life", str(card.life), {"lives": card.life})
    if yace.squad_lives == "figures":
        return Step("life", f"{card.figures} (one for each figure)", {"lives": card.figures})
    if card.has("shared life"):
        return Step("life", f"{card.life} (shared by the figures)", {"lives": card.life})
    lives = card.figures * card.life
    return Step("life", f"{lives} ({card.figures} figures x {card.life})", {"lives": lives})


def _adjusted_move(card: Card, yace: Yace) -> Iterator[Step]:
    move, counted = float(card.move), set[str]()
    for name, effect in card.having(*MOVEMENT):
        factor = 1.0
        for multiplier in set(MOVEMENT[effect.kind]) - counted:
            factor *= getattr(yace.movement, multiplier)
        counted.update(MOVEMENT[effect.kind])
        working = f"move {move * factor:g} ({move:g} x {factor:g})"
        yield Step(name, working, {"adjusted_move": move * (factor - 1)})
        move *= factor


def _defense(card: Card, yace: Yace) -> Iterator[Step]:
    rolled = card.defense
    for name, effect in card.having("automatic shields"):
        dice = round((effect.amount or 0) * yace.powers.defense_per_shield)
        yield Step(name, f"defense {rolled + dice} ({rolled} + {dice})", {"defense": dice})
        rolled += dice
    saves, defense = [], rolled
    for name, effect in card.having("d20 defense"):
        saves.append(effect.rolls)
        equivalent, working = d20.equivalent_defense(rolled, saves, yace)
        text = f"defense {equivalent} ({effect}: {working})"
        yield Step(name, text, {"defense": equivalent - defense})
        defense = equivalent


def _attacks(card: Card, yace: Yace) -> Iterator[Step]:
    """The powers that improve the normal attack, and then the best attack in its place."""

    def worth(attack: Attack) -> float:
        return points(attack._asdict(), yace)

    def change(before: Attack, after: Attack) -> dict[str, float]:
        return {name: getattr(after, name) - old for name, old in before._asdict().items()}

    improved = normal_attacks(card, yace)
    for before, after in pairwise(improved):
        working = f"{after.attack} ({after.working}; it was {before.attack})"
        yield Step(after.power, working, change(before.attack, after.attack))
    normal, specials = improved[-1], list(special_attacks(card, yace))
    best = max(normal, *specials, key=lambda option: worth(option.attack)) if specials else normal
    for special in specials:
        attack, rival = special.attack, (normal if special is best else best).attack
        source = "" if special.working == str(attack) else f"{special.working}; "
        verb = "replaces" if special is best else "does not beat"
        choice = f"worth {worth(attack):.4g}, it {verb} {rival}, worth {worth(rival):.4g}"
        adds = change(rival, attack) if special is best else {}
        yield Step(special.power, f"{attack} ({source}{choice})", adds)


def turn_factors(card: Card, yace: Yace) -> Iterator[tuple[str, float, str]]:
    """The powers that multiply a card's whole worth, each with its factor and its working."""
    for name, effect in card.having("frenzy", "betrayal"):
        chance = d20.chance_of(effect.rolls)
        if effect.kind == "frenzy":
            factor = float(d20.repeats(effect.rolls))
        else:
            factor = max(1 - yace.powers.betrayal_loss * chance, 0)
        yield name, factor, f"{effect}: {d20.percent(chance)}"
