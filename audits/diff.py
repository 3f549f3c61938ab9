"""Two audits compared: what changed, why, and whether it mended or made a mispricing."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import msgspec
import polars as pl

from audits.auditor import Auditor
from audits.causes import NEGLIGIBLE, Part, by_unit, moved_terms, stat_parts, term_parts, worded
from audits.facts import changed_facts
from audits.findings import FLAGGED, Audit, faction_named
from audits.matching import match_units
from schemas.errors import AuditError
from schemas.names import unknown

STATUSES = ("new", "flipped", "resolved", "changed", "added", "removed", "persisting")
CAUSES = ("points", "stats", "formula", "fit")
_SIDED = pl.Schema(
    {"published": int, "computed": float, "expected": int, "verdict": str, "partial": bool}
)
ROWS = pl.Schema(
    {
        **dict.fromkeys(("unit_id", "faction", "unit", "status"), pl.String()),
        **dict.fromkeys(("causes", "changes"), pl.List(pl.String)),
        "parts": pl.List(pl.Float64),
        **{
            f"{name}_{side}": dtype
            for name, dtype in _SIDED.items()
            for side in ("before", "after")
        },
    }
)
"""`parts` has each change's share of the move in the computed cost, unrounded."""

type Finding = Mapping[str, Any]


@dataclass(frozen=True)
class Diff:
    before: Audit
    after: Audit
    rows: pl.DataFrame
    renamed: int
    """Units followed through a new name or id, which is no change in itself."""


def status_counts(rows: pl.DataFrame) -> dict[str, int]:
    counts = Counter(rows["status"])
    return {status: counts[status] for status in STATUSES if counts[status]}


def something_changed() -> pl.Expr:
    return (pl.col("status") != "persisting") | (pl.col("causes").list.len() > 0)


def newsworthy() -> pl.Expr:
    """Rows other than those that stood still, or only drifted with a fit."""
    return _own_change() | ~pl.col("status").is_in(["persisting", "changed"])


def _own_change() -> pl.Expr:
    return pl.col("causes").list.set_difference(["fit"]).list.len() > 0


def filtered(found: Diff, faction: str | None, statuses: Sequence[str]) -> pl.DataFrame:
    rows = found.rows
    if faction:
        units = pl.concat([found.before.findings, found.after.findings])
        rows = rows.filter(faction=faction_named(faction, units))
    wanted = [each.strip().lower() for listed in statuses for each in listed.split(",")]
    for status in set(wanted) - set(STATUSES):
        raise unknown("status", status, STATUSES)
    return rows.filter(pl.col("status").is_in(wanted)) if wanted else rows


def sides(
    auditor: Auditor, first: str | None, second: str | None, formula: str | None = None
) -> tuple[Audit, Audit]:
    """The audits that `VERSION` or `VERSION@FORMULA` name. With no formula, B's default serves."""
    after, after_formula = auditor.side(second)
    if first:
        before, before_formula = auditor.side(first)
    elif previous := auditor.shelf.previous(after):
        before, before_formula = previous, None
    else:
        others = [each.name for each in auditor.shelf.versions if each != after]
        example = f"{others[-1]} {after.name}" if others else "A B"
        raise AuditError(
            f'"{after.name}" is the first version of the series "{after.series}", so there is none '
            f"before it; name the two to compare, as in `audit diff {auditor.name} {example}`"
        )
    named = before_formula or formula
    shared, own = auditor.formula(named, after), before.manifest.formula
    if not named and shared.rules.model is not None and own != shared.name:
        raise AuditError(
            f"{shared.name} is a saved fit, which may not suit {before.name}; "
            f"choose with --formula {shared.name} or --formula {own}"
        )
    return (
        auditor.audit(before, shared),
        auditor.audit(after, auditor.formula(after_formula or formula, after)),
    )


def diff(
    auditor: Auditor, before: Audit, after: Audit, pairs: Mapping[str, str] | None = None
) -> Diff:
    """Given `pairs` (id before to id after), only those units are compared."""
    everything = pairs is None
    pairs = match_units(before.findings, after.findings) if pairs is None else pairs
    olds, news = (
        {row["unit_id"]: row for row in audit.findings.iter_rows(named=True)}
        for audit in (before, after)
    )
    parts = _parts(auditor, before, after, pairs)
    rules = "formula" if before.formula.digest != after.formula.digest else "fit"
    rows = [_row(olds[old], news[new], parts.get(new, []), rules) for old, new in pairs.items()]
    if everything:
        rows += [_lone("removed", olds[unit], "before") for unit in olds.keys() - pairs.keys()]
        rows += [_lone("added", news[unit], "after") for unit in news.keys() - set(pairs.values())]
    # Polars takes ten times as long to build list columns from Python's lists as from JSON.
    frame = pl.read_json(msgspec.json.encode([row for row in rows if row]), schema=ROWS)
    before_gap, after_gap = (
        (pl.col(f"published_{side}") - pl.col(f"expected_{side}")) for side in ("before", "after")
    )
    order = [
        pl.col("status").cast(pl.Enum(STATUSES)),
        ~_own_change(),
        -(after_gap - before_gap).abs(),
    ]
    frame = frame.sort(*order, "faction", "unit", "unit_id", nulls_last=True)
    renamed = sum(
        old != new or olds[old]["unit"] != news[new]["unit"] for old, new in pairs.items()
    )
    return Diff(before, after, frame, renamed)


def _parts(
    auditor: Auditor, before: Audit, after: Audit, pairs: Mapping[str, str]
) -> dict[str, list[Part]]:
    """First what the new stats did under the old formula, then what the new formula did."""
    parts: dict[str, list[Part]] = {unit: [] for unit in pairs.values()}
    same_formula = before.formula.digest == after.formula.digest
    between = before
    if before.version.snapshot != after.version.snapshot:
        between = after if same_formula else auditor.audit(after.version, before.formula)
        catalogues = auditor.catalogue(before.version), auditor.catalogue(after.version)
        facts = changed_facts(auditor.layouts(), *catalogues, pairs)
        moved = moved_terms(before.terms, between.terms, pairs)
        refit = pl.lit(before.formula.fitted) & (
            pl.col("input").eq_missing(pl.col("input_before"))
            & (pl.col("points") - pl.col("points_before")).is_not_null()
        )
        own = by_unit(moved.filter(~refit))
        for unit in facts.keys() | own.keys():
            parts[unit] += stat_parts(facts.get(unit, []), own.get(unit, []))
        shifts = moved.filter(refit).group_by("unit_id")
        for unit, points in shifts.agg((pl.col("points") - pl.col("points_before")).sum()).rows():
            parts[unit].append(Part("fit", "the fit moved", points))
    if not same_formula:
        same = {unit: unit for unit in pairs.values()}
        for unit, terms in by_unit(moved_terms(between.terms, after.terms, same)).items():
            parts[unit] += term_parts("formula", terms)
    return parts


def _row(old: Finding, new: Finding, parts: list[Part], rules: str) -> dict[str, Any] | None:
    """`rules` is the cause of whatever moved although the unit did not."""
    priced = old["computed"] is not None and new["computed"] is not None
    if not priced:
        # Why a unit can no longer be priced matters more than all that went missing with it.
        parts = [Part(part.cause, part.text) for part in parts]
        parts.sort(key=lambda part: not part.text.startswith("unpriced "))
    elif (
        abs(rest := new["computed"] - old["computed"] - sum(p.points for p in parts))
        > 100 * NEGLIGIBLE
    ):
        parts = [*parts, Part(rules, "the formula changed", rest)]
    unmoved = old["computed"] == new["computed"]
    if unmoved and old["expected"] != new["expected"]:
        parts = [*parts, Part(rules, f"expected {old['expected']} -> {new['expected']}")]
    if not parts and old["verdict"] != new["verdict"]:
        parts = [Part(rules, "the fair range moved" if priced else new["reason"] or "now priced")]
    if not (status := _status(old["verdict"], new["verdict"], bool(parts))):
        return None
    causes = [cause for cause in CAUSES if any(part.cause == cause for part in parts)]
    if old["unit"] != new["unit"]:
        parts = [Part("", f"was named {old['unit']}"), *parts]
    return {
        **_lone(status, old, "before"),
        **_lone(status, new, "after"),
        "causes": causes,
        "changes": worded(parts),
        "parts": [part.points for part in parts],
    }


def _status(before: str, after: str, moved: bool) -> str | None:
    if before in FLAGGED and after in FLAGGED:
        return "persisting" if before == after else "flipped"
    if after in FLAGGED:
        return "new"
    if before in FLAGGED and after == "fair":
        return "resolved"
    return "changed" if moved else None


def _lone(status: str, finding: Finding, side: str) -> dict[str, Any]:
    return {
        **{name: finding[name] for name in ("unit_id", "faction", "unit")},
        **{f"{name}_{side}": finding[name] for name in _SIDED},
        "status": status,
        "causes": [],
        "changes": [],
        "parts": [],
    }
