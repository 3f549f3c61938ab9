"""Warhammer 40,000, whose formulas are all fitted."""

from audits.formula import Formula
from audits.game import Game, OfficialPrices, Reconciliation
from audits.regression.design import Design
from catalog.catalogue import Catalogue
from catalog.files import Files
from catalog.wh40k.importer import IMPORTER


def _design(catalogue: Catalogue, formula: Formula) -> Design:
    from audits.wh40k.features import design  # An import or a stored audit needs no dice.

    return design(catalogue, formula)


def _reconcile(catalogue: Catalogue, files: Files) -> Reconciliation:
    from audits.wh40k.reconcile import reconcile

    return reconcile(catalogue, files)


GAME = Game(IMPORTER, _design, official=OfficialPrices((".yaml", ".yml"), _reconcile))
