"""How Warhammer 40,000 data becomes a catalogue."""

from catalog.battlescribe.documents import SUFFIXES
from catalog.importer import Community, Importer
from catalog.wh40k.community import read_community
from schemas.wh40k import TABLES

IMPORTER = Importer(
    game="wh40k",
    tables=TABLES,
    formula="11e",
    forms=(),
    from_sheets=lambda sheets, draft: None,
    to_sheets=lambda catalogue: {},
    community=Community("https://github.com/BSData/wh40k-11e", SUFFIXES, read_community),
)
