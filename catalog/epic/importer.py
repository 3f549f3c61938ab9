"""How Epic catalogues are read and written."""

from catalog.epic import sheets
from catalog.epic.export import to_sheets
from catalog.importer import Importer
from schemas.epic import TABLES

IMPORTER = Importer(
    game="epic",
    tables=TABLES,
    formula="gw",
    forms=(sheets.FLAT, sheets.CARDS, sheets.MODELS),
    from_sheets=sheets.from_sheets,
    to_sheets=to_sheets,
)
