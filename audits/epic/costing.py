"""The cost of each card: its models' terms, times their numbers, without the free HQ."""

from collections.abc import Container, Iterator
from dataclasses import dataclass
from functools import cache

import polars as pl

from audits.epic.formula import ModelCost, model_cost
from audits.epic.parameters import Parameters
from audits.formula import Formula
from audits.game import REMARKS, TERMS, Costing
from catalog.catalogue import Catalogue
from catalog.epic.cards import Card, Member, Model, cards_of
from catalog.epic.vocabulary import word


@dataclass(frozen=True)
class CardCost:
    card: Card
    paid: tuple[tuple[Member, ModelCost], ...]
    """Empty if the card cannot be priced."""
    unpriced: str | None = None

    def reason(self, known: Container[str] = ()) -> str | None:
        """Why it has no cost, or which abilities its cost leaves out, apart from those `known`."""
        left_out = {ability for _, cost in self.paid for ability in cost.left_out}
        names = sorted(str(each) for each in left_out if word(each.name) not in known)
        return f"no price for {', '.join(names)}" if names else self.unpriced


def card_costs(catalogue: Catalogue, formula: Parameters) -> Iterator[CardCost]:
    @cache
    def cost_of(model: Model, faction: str) -> ModelCost:
        return model_cost(model, faction, formula)

    for card in cards_of(catalogue):
        members = [member for member in card.members if member.count]
        if reason := _why_unpriced(card, [member.model for member in members], formula):
            yield CardCost(card, (), reason)
        else:
            yield CardCost(card, tuple((it, cost_of(it.model, card.faction)) for it in members))


def _why_unpriced(card: Card, models: list[Model], formula: Parameters) -> str | None:
    reasons = [card.unpriced] if card.unpriced else []
    for model in models:
        if model.type in formula.unpriced_types:
            reasons.append(f"{model.name} is a {model.type}, which the formula does not cover")
        elif model.unpriced:
            reasons.append(f"{model.name}: {model.unpriced}")
    if not models and not reasons:
        return "the card has no model outside its free HQ"
    return "; ".join(reasons) or None


def cost(catalogue: Catalogue, formula: Formula) -> Costing:
    rows, remarks = [], []
    for each in card_costs(catalogue, formula.read(Parameters)):
        unit_id = each.card.unit_id
        if reason := each.reason():
            remarks.append((unit_id, reason))
        for member, model in each.paid:
            for term in model.terms:
                name = f"{member.model.name} {term.name}"
                text = f"{term.input} ({member.count} x {float(term.points):.4g})"
                rows.append((unit_id, name, text, float(term.points * member.count)))
    # A weapon that is called "move" shares its term.
    terms = (
        pl.DataFrame(rows, TERMS, orient="row")
        .group_by("unit_id", "term", maintain_order=True)
        .agg(pl.col("input").str.join(", "), pl.col("points").sum())
    )
    return Costing(terms, pl.DataFrame(remarks, REMARKS, orient="row"))
