"""How Epic catalogues are read and written."""

from catalog.battlescribe.documents import SUFFIXES, is_battlescribe
from catalog.draft import Draft
from catalog.epic import sheets
from catalog.epic.export import to_sheets
from catalog.files import Files
from catalog.importer import Community, Importer
from schemas.epic import TABLES


def _read_netepic(files: Files) -> Draft:
    from catalog.epic.netepic.armies import read_armies

    return read_armies(files)


IMPORTER = Importer(
    game="epic",
    tables=TABLES,
    formula="gw",
    forms=(sheets.FLAT, sheets.CARDS, sheets.MODELS),
    from_sheets=sheets.from_sheets,
    to_sheets=to_sheets,
    community=Community(
        upstream="https://github.com/SamwiseOfCat/NetEpic",
        suffixes=SUFFIXES,
        recognises=is_battlescribe,
        read=_read_netepic,
        companions=(".toml",),
    ),
)
