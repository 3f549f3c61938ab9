"""Discrepancies that people have looked at and accepted, one small TOML file each."""

import datetime
import tomllib
from copy import replace
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from audits.auditor import Auditor
from catalog.store.atomic import write_file
from catalog.store.fingerprints import fingerprint
from catalog.store.versions import Version
from schemas.errors import AuditError
from schemas.names import file_stem

if TYPE_CHECKING:
    import polars as pl

    from audits.findings import Audit


class Acceptance(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """It holds while `published` and `computed` do or, under a fitted formula, `stats`."""

    unit_id: str
    faction: str
    unit: str
    formula: str
    published: int
    computed: float | None = None
    stats: str | None = None
    reason: str
    date: datetime.date


@dataclass(frozen=True)
class Review:
    """How the acceptances bear on one audit's flagged units."""

    holding: dict[str, str]
    """The reason, by unit id."""
    lapsed: dict[str, str]


def read_acceptances(auditor: Auditor) -> list[Acceptance]:
    found = []
    for file in sorted(auditor.workspace.accepted(auditor.name).glob("[!.]*.toml")):
        try:
            found.append(msgspec.convert(tomllib.loads(file.read_text("utf-8-sig")), Acceptance))
        except (ValueError, msgspec.ValidationError) as error:
            raise AuditError(f"{file}: is not an accepted discrepancy ({error})") from None
    return sorted(found, key=lambda each: each.date)


def accept(auditor: Auditor, audit: Audit, unit_id: str, reason: str) -> Path:
    """Record a flagged unit as known, and give the file."""
    import tomli_w

    from audits.facts import stats_digest
    from audits.findings import FLAGGED

    row = audit.findings.filter(unit_id=unit_id).row(0, named=True)
    if row["verdict"] not in FLAGGED:
        raise AuditError(f"{row['unit']} is {row['verdict']}, so there is nothing to accept")
    if not (reason := " ".join(reason.split())):
        raise AuditError("--reason is empty; say why the discrepancy is accepted")
    fitted, catalogue = audit.formula.fitted, auditor.catalogue(audit.version)
    acceptance = Acceptance(
        **{name: row[name] for name in ("unit_id", "faction", "unit", "published")},
        formula=audit.formula.name,
        computed=None if fitted else round(row["computed"], 2),
        stats=stats_digest(auditor.layouts(), catalogue, unit_id) if fitted else None,
        reason=reason,
        date=datetime.date.today(),
    )
    # One file for each discrepancy, so that acceptances made on two branches merge.
    key = fingerprint(replace(acceptance, reason="", date=datetime.date.min))[:8]
    path = auditor.workspace.accepted(auditor.name) / f"{file_stem(row['unit'])}-{key}.toml"
    write_file(
        path, tomli_w.dumps(msgspec.to_builtins(acceptance, builtin_types=[datetime.date])).encode()
    )
    return path


def review(auditor: Auditor, version: Version, formula: str, findings: pl.DataFrame) -> Review:
    from audits.facts import stats_digest
    from audits.findings import FLAGGED
    from audits.matching import Identity, identities, pair

    holding: dict[str, str] = {}
    lapsed: dict[str, str] = {}
    acceptances = read_acceptances(auditor)
    if not acceptances:
        return Review(holding, lapsed)
    units = identities(findings)
    rows = {row["unit_id"]: row for row in findings.iter_rows(named=True)}
    for each in acceptances:
        if not (row := rows.get(each.unit_id)):
            followed = pair([Identity(each.unit_id, each.faction, each.unit)], units).values()
            row = next((rows[unit.unit_id] for unit in followed), None)
        if not row or row["verdict"] not in FLAGGED:
            continue
        if each.stats:
            stats = stats_digest(auditor.layouts(), auditor.catalogue(version), row["unit_id"])
            same = each.formula == formula and each.stats == stats
        else:
            same = each.computed == round(row["computed"], 2)
        if same and each.published == row["published"]:
            holding[row["unit_id"]] = each.reason
        elif each.formula == formula:
            lapsed[row["unit_id"]] = each.reason
    return Review(holding, {unit: why for unit, why in lapsed.items() if unit not in holding})


def with_accepted(auditor: Auditor, audit: Audit) -> pl.DataFrame:
    """The findings, with the reason of each acceptance that holds as `accepted`."""
    import polars as pl

    holding = review(auditor, audit.version, audit.formula.name, audit.findings).holding
    reason = pl.col("unit_id").replace_strict(holding, default=None, return_dtype=pl.String)
    return audit.findings.with_columns(accepted=reason)
