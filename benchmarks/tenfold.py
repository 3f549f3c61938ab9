"""Catalogues ten times the size of the real ones: each army again, under other ids and names."""

import re
import shutil
from pathlib import Path

COPIES = 10
_ID = re.compile(r'\bid="([^"]+)"')
_NAME = re.compile(r'(<catalogue\s[^>]*?\bname="[^"]*)"')


def tenfold_battlescribe(source: Path, target: Path) -> Path:
    target.mkdir()
    system = Path(shutil.copy(next(source.glob("*.gst")), target))
    texts = {file.stem: file.read_text("utf-8") for file in source.glob("*.cat")}
    own = {found for text in texts.values() for found in _ID.findall(text)}
    own -= set(_ID.findall(system.read_text("utf-8")))
    for stem, text in texts.items():
        pieces = text.split('"')
        for copy in range(COPIES):
            renamed = '"'.join(f"{piece}{copy}" if piece in own else piece for piece in pieces)
            renamed = _NAME.sub(rf'\1 {copy}"', renamed, count=1)
            (target / f"{stem} {copy}.cat").write_text(renamed, "utf-8")
    return target


def tenfold_sheet(source: Path, target: Path, rows: int) -> Path:
    """A flat sheet, repeated to about so many rows with a number after each unit's name."""
    import polars as pl

    sheet = pl.read_csv(source, infer_schema=False)
    name = next(column for column in ("card", "unit", "name") if column in sheet.columns)
    copies = range(rows // sheet.height)
    pl.concat(sheet.with_columns(pl.col(name) + f" {copy}") for copy in copies).write_csv(target)
    return target
