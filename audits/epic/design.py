"""The formula's own terms as features, to learn what the designers charged for each."""

from collections import Counter
from fractions import Fraction

import polars as pl

from audits.epic.costing import CardCost, card_costs
from audits.epic.parameters import Parameters
from audits.formula import Formula
from audits.game import REMARKS
from audits.regression.design import Design, Feature
from catalog.catalogue import Catalogue


def design(catalogue: Catalogue, formula: Formula) -> Design:
    import numpy as np

    costs = list(card_costs(catalogue, formula.read(Parameters)))
    priced = [each for each in costs if each.paid]
    amounts = [_amounts(each) for each in priced]
    features = tuple(Feature(name, "terms") for name in sorted(set().union(*amounts)))
    values = [[float(card[feature.name]) for feature in features] for card in amounts]
    ids = [each.card.unit_id for each in priced]
    remarks = [(each.card.unit_id, each.reason) for each in costs if each.reason]
    return Design(
        catalogue["units"].filter(pl.col("unit_id").is_in(ids))["unit_id", "faction", "published"],
        features,
        np.array(values, float).reshape(len(priced), len(features)),
        pl.DataFrame(remarks, REMARKS, orient="row"),
    )


def _amounts(cost: CardCost) -> dict[str, Fraction]:
    amounts = Counter()
    for member, model in cost.paid:
        for term in model.terms:
            amounts[term.thing] += member.count * term.steps
    return amounts
