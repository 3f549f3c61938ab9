"""Pricing a user's own sheet, which is never stored."""

import polars as pl

from audits.auditor import Auditor
from audits.findings import Audit
from audits.formula import Formula
from catalog.sources.imports import read_unstored
from catalog.store.versions import Version

SIMILAR = 3


def price_sheet(auditor: Auditor, path: str, name: str | None, reference: str | None) -> Audit:
    """A fitted formula is fitted to the `reference` version, never to the sheet."""
    sheet = read_unstored(auditor.shelf, path)
    formula = auditor.formula(name, sheet)
    if formula.fitted:
        from audits.regression.costing import trained

        version = auditor.version(reference)
        design = auditor.game.design(auditor.catalogue(version), formula)
        formula = trained(design, formula, version.name)
    return auditor.audit(sheet, formula)


def similar_units(
    auditor: Auditor, sheet: Version, reference: Version, formula: Formula
) -> pl.DataFrame:
    """For each `unit_id` of the sheet, the reference's most similar units, nearest first."""
    from audits.regression.similar import most_similar

    drafts, known = (auditor.game.design(auditor.catalogue(v), formula) for v in (sheet, reference))
    units = reference.table("units").select("faction", "unit", "published", similar_id="unit_id")
    found = most_similar(drafts, known, SIMILAR).join(units, "similar_id", maintain_order="left")
    return found.select("unit_id", "faction", "unit", "published", pl.col("distance").round(2))
