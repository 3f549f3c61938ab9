"""One unit through the versions of a series."""

import polars as pl

from audits.auditor import Auditor
from audits.diff import diff
from audits.findings import Audit
from audits.formula import Formula
from audits.matching import find_unit, threads, units_named
from catalog.store.versions import Version
from schemas.errors import AuditError


def unit_history(
    auditor: Auditor, version: Version, formula: Formula, name: str, faction: str | None = None
) -> pl.DataFrame:
    """A row for each version from the unit's first, with the changes since the one before."""
    version.table_names()
    versions = auditor.series(version)
    tables = [each.table("units") for each in versions]
    numbered = threads(tables)
    thread = _thread(name, faction, tables, numbered)
    ids = [next((i for i, number in each.items() if number == thread), None) for each in numbered]
    auditor.prepare(
        [(each, formula) for each, unit_id in zip(versions, ids, strict=True) if unit_id]
    )
    rows: list[pl.DataFrame] = []
    last: tuple[Audit, str] | None = None
    for index, (each, unit_id) in enumerate(zip(versions, ids, strict=True)):
        if unit_id:
            audit = auditor.audit(each, formula).of_unit(unit_id)
            row = audit.labelled(audit.findings)
            found = diff(auditor, last[0], audit, {last[1]: unit_id}).rows if last else None
            status, causes, changes = "added" if index and not ids[index - 1] else None, [], []
            if found is not None and found.height:
                moved, causes, changes = found.select("status", "causes", "changes").row(0)
                status = status or moved
            last = audit, unit_id
        elif index and ids[index - 1]:
            row = rows[-1].select("game", "formula", "unit_id", "faction", "unit")
            status, causes, changes = "removed", [], []
        else:
            continue
        rows.append(
            row.with_columns(
                version=pl.lit(each.name),
                date=each.date.date(),
                status=pl.lit(status, pl.String),
                causes=pl.lit(causes, pl.List(pl.String)),
                changes=pl.lit(changes, pl.List(pl.String)),
            )
        )
    return pl.concat(rows, how="diagonal")


def _thread(
    name: str, faction: str | None, tables: list[pl.DataFrame], numbered: list[dict[str, int]]
) -> int:
    """The name is looked up in the newest version that has it, so old names work too."""
    error = None
    for units, numbers in zip(reversed(tables), reversed(numbered), strict=True):
        try:
            return numbers[find_unit(name, units, faction).unit_id]
        except AuditError as refusal:
            if not faction and units_named(name, units):
                raise
            error = error or refusal
    assert error
    raise error
