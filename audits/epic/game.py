"""Epic, as a game."""

from audits.epic.costing import cost
from audits.epic.design import design
from audits.game import Game
from catalog.epic.importer import IMPORTER

GAME = Game(IMPORTER, design, cost)
