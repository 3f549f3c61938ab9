"""The formula's own terms as features, to learn what the designers charged for each."""

from collections import defaultdict

import polars as pl

from audits.epic.costing import CardCost, card_costs
from audits.epic.formula import WEAPONS
from audits.epic.parameters import Parameters, key_of
from audits.formula import Formula
from audits.game import REMARKS
from audits.regression.design import Design, Feature
from catalog.catalogue import Catalogue
from catalog.epic.vocabulary import word

_MODELS = "models on the card"
_STATS = {"move": "+5cm", "save": "1 better", "CAF": "+1", "morale": "1 better"}
_FREE = "free cards"


def design(catalogue: Catalogue, formula: Formula) -> Design:
    """A card's features are sums over the models that it pays for, so prices are for one model."""
    import numpy as np

    parameters = formula.read(Parameters)
    features = _features(parameters)
    costs = list(card_costs(catalogue, parameters))
    priced = [each for each in costs if each.paid]
    values = [[amounts[key] for key in features] for amounts in map(_amounts, priced)]
    units = [(each.card.unit_id, each.card.faction, each.card.published) for each in priced]
    known = set(map(key_of, parameters.fitted_abilities))
    remarks = [(each.card.unit_id, reason) for each in costs if (reason := each.reason(known))]
    return Design(
        pl.DataFrame(
            units, catalogue["units"]["unit_id", "faction", "published"].schema, orient="row"
        ),
        tuple(features.values()),
        np.array(values, float).reshape(len(priced), len(features)),
        pl.DataFrame(remarks, REMARKS, orient="row"),
    )


def _features(formula: Parameters) -> dict[str, Feature]:
    """Each feature, by the thing that it counts."""
    twice = float(formula.model_multiplier)
    features = {
        _MODELS: Feature("models", "stats", "+1", stated=0),
        **{f"{it} steps": Feature(it, "stats", step, stated=twice) for it, step in _STATS.items()},
        WEAPONS: Feature("weapons", "weapons", "+10 formula points", 10, stated=10),
        _FREE: Feature("free card", "card", "+100 formula points", 100, stated=0),
    }
    prices = {key_of(name): twice * float(points) for name, points in formula.abilities.items()}
    charged = [name for name in formula.abilities if prices[key_of(name)]]
    for family, names in (("abilities", charged), ("other abilities", formula.fitted_abilities)):
        for name in names:
            feature = Feature(name, family, "a model", stated=prices.get(key_of(name)))
            features.setdefault(key_of(name), feature)
    return features


def _amounts(cost: CardCost) -> dict[str, float]:
    amounts: dict[str, float] = defaultdict(float)
    for member, model in cost.paid:
        amounts[_MODELS] += member.count
        if cost.card.kind == "free":
            amounts[_FREE] += member.count * float(model.points)
        for term in model.terms:
            amounts[term.thing] += member.count * float(term.steps)
        for name in {word(ability.name) for ability in model.left_out}:
            amounts[name] += member.count
    return amounts
