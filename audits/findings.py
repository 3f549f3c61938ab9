"""From a formula's terms to a verdict on each unit."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import polars as pl

from audits.formula import Formula
from audits.game import Costing, Game
from catalog.catalogue import Catalogue
from catalog.store.versions import Version
from schemas.errors import AuditError
from schemas.names import name_key, unknown

FLAGGED = ("underpriced", "overpriced")
VERDICTS = ("fair", *FLAGGED, "unpublished", "unpriced")
MAX_COST = 10**11


@dataclass(frozen=True)
class Audit:
    """One version under one formula. The frames are those of `schemas.findings`."""

    version: Version
    formula: Formula
    findings: pl.DataFrame
    terms: pl.DataFrame

    def of_unit(self, unit_id: str) -> Audit:
        findings, terms = (frame.filter(unit_id=unit_id) for frame in (self.findings, self.terms))
        return replace(self, findings=findings, terms=terms)

    def labelled(self, frame: pl.DataFrame) -> pl.DataFrame:
        """Rows of this audit, led by the game, version and formula that they belong to."""
        version = self.version
        names = {"game": version.game, "version": version.name, "formula": self.formula.name}
        return frame.select(*(pl.lit(value).alias(name) for name, value in names.items()), pl.all())


def cost(game: Game, catalogue: Catalogue, formula: Formula) -> Costing:
    if formula.rules.fit is not None or formula.rules.model is not None:
        from audits.regression.costing import fitted_costing

        return fitted_costing(game.design(catalogue, formula), formula)
    if not game.cost:
        raise AuditError(f"{formula.path}: a {catalogue.game} formula must extend a built-in one")
    return game.cost(catalogue, formula)


def judge(
    units: pl.DataFrame, costing: Costing, formula: Formula
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The findings and their terms."""
    terms = costing.terms.join(
        units.filter(pl.col("unpriced").is_null()), "unit_id", "semi", maintain_order="left"
    ).select(
        "unit_id",
        pl.int_range(1, pl.len() + 1).over("unit_id").alias("position"),
        "term",
        "input",
        "points",
    )
    # Terms are floats, so their sum is rounded back onto the exact cost that they stand for.
    costs = terms.group_by("unit_id").agg(computed=pl.col("points").sum().round(8) + 0.0)
    if not (costs["computed"].abs() < MAX_COST).all():
        raise AuditError(f"{formula.name} gives a cost past the limit of {MAX_COST:,} points")
    reasons = costing.remarks.group_by("unit_id").agg(pl.col("reason").str.join("; "))
    published, computed, expected = pl.col("published"), pl.col("computed"), pl.col("expected")
    step, tolerance = formula.rules.step, formula.rules.tolerance
    low, high = (computed - tolerance, computed + tolerance) if tolerance else (expected, expected)
    frame = units.join(costs, "unit_id", "left").join(reasons, "unit_id", "left")
    if costing.bands is not None and tolerance is None:
        frame = frame.join(costing.bands, "unit_id", "left", suffix="_band")
        low, high = pl.col("low").fill_null(expected), pl.col("high").fill_null(expected)
    frame = frame.with_columns(expected=(computed / step + 0.5).floor().cast(pl.Int64) * step)
    # A price that is the expected one is fair, however narrow the band.
    low, high = pl.min_horizontal(low, expected), pl.max_horizontal(high, expected)
    verdict = (
        pl.when(computed.is_null())
        .then(pl.lit("unpriced"))
        .when(published.is_null())
        .then(pl.lit("unpublished"))
        .when(published < low)
        .then(pl.lit("underpriced"))
        .when(published > high)
        .then(pl.lit("overpriced"))
        .otherwise(pl.lit("fair"))
    )
    findings = frame.select(
        "unit_id",
        "faction",
        "unit",
        "published",
        "computed",
        "expected",
        delta=published - expected,
        delta_pct=pl.when(expected > 0).then((100 * (published - expected) / expected).round(2)),
        verdict=verdict,
        partial=computed.is_not_null() & pl.col("reason").is_not_null(),
        reason=pl.coalesce("unpriced", "reason"),
        fair_low=pl.when(computed.is_not_null()).then(low).cast(pl.Float64).round(4),
        fair_high=pl.when(computed.is_not_null()).then(high).cast(pl.Float64).round(4),
    )
    return findings.sort("faction", "unit", "unit_id"), terms.sort("unit_id", "position")


def worst_first(findings: pl.DataFrame) -> pl.DataFrame:
    """The flagged units by the size of their gap, and then the rest."""
    order = [pl.col("verdict").is_in(FLAGGED), pl.col("delta").abs(), pl.col("delta_pct").abs()]
    return findings.sort(order, descending=True, nulls_last=True, maintain_order=True)


def unaccepted(findings: pl.DataFrame) -> pl.DataFrame:
    return findings.filter(pl.col("verdict").is_in(FLAGGED), pl.col("accepted").is_null())


def narrowed(
    findings: pl.DataFrame, version: Version, faction: str | None, without: Sequence[str]
) -> pl.DataFrame:
    """One faction's findings, less the units for which any of the `without` columns is true."""
    if faction:
        findings = findings.filter(faction=faction)
    for flag in map(str.lower, without):
        units = version.table("units")
        if flag not in (flags := units.select(pl.col(pl.Boolean)).columns):
            raise unknown(f"{version.game} unit flag", flag, flags)
        findings = findings.join(units.filter(flag), "unit_id", "anti", maintain_order="left")
    return findings


def tally(findings: pl.DataFrame) -> dict[str, int]:
    """How many units have each verdict."""
    counts = dict(findings["verdict"].value_counts().iter_rows())
    return {verdict: counts.get(verdict, 0) for verdict in VERDICTS}


def faction_named(name: str, frame: pl.DataFrame) -> str:
    """The faction with this name, or the only one whose name contains it."""
    factions = frame["faction"].unique().sort().to_list()
    for matches in (
        [each for each in factions if each == name],
        [each for each in factions if name_key(each) == name_key(name)],
        [each for each in factions if f"-{name_key(name)}-" in f"-{name_key(each)}-"],
    ):
        if len(matches) == 1:
            return str(matches[0])
    raise unknown("faction", name, factions)
