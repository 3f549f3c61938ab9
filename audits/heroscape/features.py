"""The features of a card that a fitted formula may price."""

import numpy as np
import polars as pl

from audits.formula import Formula
from audits.game import REMARKS
from audits.heroscape.cards import cards_of
from audits.heroscape.parameters import Yace
from audits.heroscape.yace import steps, variables
from audits.regression.design import Design, Feature
from catalog.catalogue import Catalogue


def design(catalogue: Catalogue, formula: Formula) -> Design:
    yace = formula.read(Yace)
    names = ("lives", "adjusted_move", "range", "attack", "defense", "attacks_per_turn")
    found = [variables(steps(card, yace)) for card in cards_of(catalogue).values()]
    return Design(
        catalogue["units"].select("unit_id", "faction", "published"),
        tuple(Feature(name, "YACE", "+1") for name in names),
        np.array([[each[name] for name in names] for each in found]),
        pl.DataFrame(schema=REMARKS),
    )
