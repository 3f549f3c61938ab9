"""What a game tells `catalog` about its data, and the one way from files to a catalogue."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import polars as pl

from catalog.catalogue import Catalogue
from catalog.draft import Draft
from catalog.files import Files, suffix
from catalog.sheets import grid
from catalog.sheets.forms import Form, Sheets, read_sheets
from schemas.errors import AuditError
from schemas.tables import FAULTS, Table

log = logging.getLogger("audit")

_SETTINGS = Form("catalogue", ("setting", "value"))
_FAULTS = Form("faults", tuple(FAULTS.columns))


@dataclass(frozen=True)
class Community:
    """The format in which a game's community keeps its data, and where."""

    upstream: str
    suffixes: tuple[str, ...]
    recognises: Callable[[str, bytes], bool]
    """Whether a file, by its name and content, marks its source as being in this format."""
    read: Callable[[Files], Draft]
    companions: tuple[str, ...] = ()
    """Endings of other files that `read` is handed too, such as corrections."""


@dataclass(frozen=True)
class Importer:
    game: str
    tables: tuple[Table, ...]
    """`units` first. `faults` is added for every game."""
    formula: str
    """The default formula of a sheet that names none."""
    forms: tuple[Form, ...]
    """The flat sheet first: a file with no header is told its columns."""
    from_sheets: Callable[[Sheets, Draft], None]
    to_sheets: Callable[[Catalogue], Mapping[str, pl.DataFrame]]
    """Editable sheets, by form, from which `from_sheets` makes the same tables."""
    community: Community | None = None

    @property
    def suffixes(self) -> tuple[str, ...]:
        community = self.community
        return grid.SUFFIXES + (community.suffixes + community.companions if community else ())

    def read(self, files: Files) -> Catalogue:
        """Validate a source's files, or raise an AuditError that lists all that is wrong."""
        community = self.community
        others = set(self.suffixes) - set(grid.SUFFIXES)
        sheets = {name: content for name, content in files.items() if suffix(name) not in others}
        if community and any(community.recognises(*file) for file in files.items()):
            for name in sheets:
                log.warning("%s is a sheet among catalogue files, so it is left out.", name)
            draft = community.read(files)
        elif sheets:
            for name in sorted(files.keys() - sheets.keys()):
                log.warning("%s is left out, as the source is made of sheets.", name)
            draft = self._read_sheets(sheets)
        else:
            raise AuditError(f"the source has no data files ({', '.join(self.suffixes)})")
        catalogue = draft.validated(self.game, self.tables)
        if catalogue["units"].is_empty():
            raise AuditError(f"{', '.join(list(files)[:3])}: no {self.game} units were found")
        return catalogue

    def sheets(self, catalogue: Catalogue) -> dict[str, pl.DataFrame]:
        """Everything in a catalogue, as sheets that `read` turns back into it."""
        settings = pl.DataFrame({"setting": ["formula"], "value": [catalogue.formula]})
        extras = {_FAULTS.name: catalogue["faults"], _SETTINGS.name: settings}
        return {**self.to_sheets(catalogue), **extras}

    def _read_sheets(self, files: Files) -> Draft:
        draft = Draft(self.formula)
        sheets = read_sheets(files, (*self.forms, _SETTINGS, _FAULTS), draft.problems)
        for row in sheets[_SETTINGS.name]:
            if row.text("setting").lower() == "formula":
                draft.formula = row.need("value", str) or draft.formula
            else:
                row.reject(
                    "setting", f'"{row.text("setting")}" is unknown; the only one is formula'
                )
        for row in sheets[_FAULTS.name]:
            draft.add("faults", row.place, **row.cells)
        self.from_sheets(sheets, draft)
        return draft
