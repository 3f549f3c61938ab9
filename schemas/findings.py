"""The tables that hold versions and their audits, whatever the game."""

import pandera.polars as pa
import polars as pl

from schemas.tables import MAX_POINTS, choice, flag, number, table, text, units_table, whole

_ANY = 10**12

UNITS = units_table("One row per unit and version", {}).remove_columns(["unpriced"])

FINDINGS = table(
    "findings",
    "Each unit's published cost against a formula's, for every run",
    {
        **{name: UNITS.columns[name] for name in ("faction", "unit", "published")},
        "computed": number("The formula's cost", -_ANY, _ANY, nullable=True),
        "expected": whole("`computed`, rounded to the price step", -_ANY, _ANY, nullable=True),
        "delta": whole("`published` minus `expected`", -_ANY, _ANY, nullable=True),
        "delta_pct": number(
            "`delta` as a percentage of `expected`, if that is above zero",
            -100,
            100 * MAX_POINTS,
            nullable=True,
        ),
        "verdict": choice(
            "How the published cost compares",
            ["fair", "underpriced", "overpriced", "unpublished", "unpriced"],
        ),
        "partial": flag("Whether the cost leaves out something that has no price"),
        "reason": text("What the cost leaves out, or why there is none", nullable=True),
        "fair_low": number("The lowest fair price", -_ANY, _ANY, nullable=True),
        "fair_high": number("The highest fair price", -_ANY, _ANY, nullable=True),
    },
    key=[],
)

COST_TERMS = table(
    "cost_terms",
    "The terms that add up to each computed cost",
    {
        "position": whole("The term's place in reading order, from 1", 1, _ANY),
        "term": text("What is priced"),
        "input": text("The stats that it was priced from", nullable=True),
        "points": number("Its share of the cost", -_ANY, _ANY),
    },
    key=["position"],
)

VERSIONS = pa.DataFrameSchema(
    {
        "game": text("The game"),
        "version": text("The label, or `label~1` once a newer version has taken it"),
        "series": text("The list that this is one version of"),
        "position": whole(
            "Its place in the series, from 1; null if it has been read again since",
            1,
            _ANY,
            nullable=True,
        ),
        "date": pa.Column(pl.Date, description="The commit's date, or else the import's (UTC)"),
        "units": whole("How many units it has", 0, _ANY),
        "faults": whole("How many data faults it has", 0, _ANY),
        "formula": text("Its default formula"),
        "is_default": flag("Whether commands use it when given no version"),
        "source": text("Where it was imported from"),
        "commit": text("The source's commit", nullable=True),
        "snapshot": text("The SHA-256 of its content"),
        "problem": text("Why its snapshot cannot be read", nullable=True),
    },
    name="versions",
    description="Every version of every game",
)
