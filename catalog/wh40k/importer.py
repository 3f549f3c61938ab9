"""How Warhammer 40,000 data becomes a catalogue."""

import re

from catalog.battlescribe.documents import SUFFIXES, is_battlescribe
from catalog.draft import Draft
from catalog.files import Files
from catalog.importer import Community, Importer
from catalog.sheets.forms import Sheets
from catalog.wh40k import export, homebrew
from catalog.wh40k.datasheet import add_datasheet
from schemas.wh40k import TABLES


def _from_sheets(sheets: Sheets, draft: Draft) -> None:
    found = [*homebrew.read_homebrew(sheets[homebrew.FORM.name]), *export.read_export(sheets)]
    if found and re.fullmatch(r"\d+e", draft.formula):
        # Each edition has its own formula, and neither is ever used for the other unasked.
        edition = found[0][1].edition
        draft.formula = f"{edition}e"
        for row, sheet in found:
            if sheet.edition != edition:
                problem = f"is {sheet.edition}, and {found[0][1].unit} has {edition}"
                row.reject("edition", f"{problem}; give each edition a file of its own")
    draft.problems.raise_any()
    for row, sheet in found:
        add_datasheet(draft, row.place, sheet)


def _from_community(files: Files) -> Draft:
    from catalog.wh40k.community import read_community  # Only an import needs the reader.

    return read_community(files)


IMPORTER = Importer(
    game="wh40k",
    tables=TABLES,
    formula=f"{homebrew.EDITION}e",
    forms=(homebrew.FORM, *export.FORMS),
    from_sheets=_from_sheets,
    to_sheets=export.to_sheets,
    community=Community(
        "https://github.com/BSData/wh40k-11e", SUFFIXES, is_battlescribe, _from_community
    ),
)
