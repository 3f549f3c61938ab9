"""YACE's steps as cost terms, with a remark on what they leave out."""

import difflib
from collections.abc import Iterable

import polars as pl

from audits.formula import Formula
from audits.game import REMARKS, TERMS, Costing
from audits.heroscape.cards import Card, cards_of
from audits.heroscape.parameters import Yace
from audits.heroscape.yace import Step, points, price_of, printed, steps
from catalog.catalogue import Catalogue
from catalog.heroscape.glossary import official_powers, power_key


def cost(catalogue: Catalogue, formula: Formula) -> Costing:
    yace = formula.read(Yace)
    terms, remarks = [], []
    for unit_id, card in cards_of(catalogue).items():
        priced = [step for step in steps(card, yace) if _has_price(step, yace)]
        names: set[str] = set()
        for step in priced:
            # A designer may call a power `move`.
            term = f"{step.term} (power)" if step.term in names else step.term
            names.add(term)
            terms.append((unit_id, term, step.input, points(step.adds, yace)))
        stats = list(printed(card, yace))
        counted = {step.term for step in priced if step not in stats}
        counted.update(name for name, _ in card.having("shared life"))
        if reason := left_out(card, card.powers.keys() - counted):
            remarks.append((unit_id, reason))
    return Costing(
        pl.DataFrame(terms, TERMS, orient="row"), pl.DataFrame(remarks, REMARKS, orient="row")
    )


def _has_price(step: Step, yace: Yace) -> bool:
    """False if the step moves only variables that this edition of the formula does without."""
    moved = [variable for variable, amount in step.adds.items() if amount]
    return not moved or any(price_of(variable, yace) for variable in moved)


def left_out(card: Card, unpriced: Iterable[str]) -> str | None:
    """The reason why a card's cost is partial, if it is."""
    names = [_hinted(name) if card.powers[name].kind == "unknown" else name for name in unpriced]
    rest = card.powers.keys() - set(unpriced)
    names += [f"part of {name}" for name in rest if card.powers[name].in_part]
    return f"not priced: {', '.join(sorted(names, key=str.lower))}" if names else None


def _hinted(name: str) -> str:
    official = official_powers()
    close = difflib.get_close_matches(power_key(name), official, 1, 0.85)
    return f"{name} (did you mean {official[close[0]][0]}?)" if close else name
