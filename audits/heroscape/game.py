"""Heroscape, as the game-blind code sees it."""

from audits.game import Game
from audits.heroscape.costing import cost
from audits.heroscape.design import design
from catalog.heroscape.importer import IMPORTER

GAME = Game(IMPORTER, design, cost)
