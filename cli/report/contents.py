"""What a report says, whichever kind of file it is written as."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import polars as pl

from audits.accepted import with_accepted
from audits.auditor import Auditor
from audits.diff import diff, newsworthy
from audits.findings import FLAGGED, VERDICTS, Audit, faction_named, narrowed, tally, worst_first
from audits.matching import threads
from catalog.store.built_in import SERIES, built_ins
from catalog.store.versions import Version
from cli.report.quotations import cells_only, unquoted, without_quotations
from schemas.errors import AuditError

if TYPE_CHECKING:
    from audits.regression.price_list import PriceList


@dataclass(frozen=True)
class Changes:
    before: Audit
    rows: pl.DataFrame
    """The rows of a diff, without the units that stood still or only drifted with a fit."""


@dataclass(frozen=True)
class Report:
    """Each part is worked out when a file first asks for it."""

    auditor: Auditor
    audit: Audit
    before: Audit | None = None
    """What to compare with, in place of the previous version."""
    faction: str | None = None
    without: Sequence[str] = ()

    @cached_property
    def findings(self) -> pl.DataFrame:
        """Worst first, with `accepted`."""
        findings = self._narrowed(with_accepted(self.auditor, self.audit), self.audit)
        return worst_first(findings.with_columns(without_quotations(findings["reason"])))

    @property
    def terms(self) -> pl.DataFrame:
        return self.audit.terms.join(self.findings, "unit_id", "semi", maintain_order="left")

    @property
    def subject(self) -> str:
        version = self.audit.version
        scope = [self.faction, *(f"without {flag.lower()}" for flag in self.without)]
        return ", ".join(filter(None, [f"{version.game.upper()} {version.name}", *scope]))

    @property
    def headline(self) -> str:
        counts = tally(self.findings)
        if not (judged := sum(counts[verdict] for verdict in ("fair", *FLAGGED))):
            return "No unit has both a published and a computed cost"
        noun = "price is" if judged == 1 else "prices are"
        return f"{counts['fair']:,} of {judged:,} {noun} fair"

    @property
    def about(self) -> dict[str, str]:
        """The version, the formula and where each comes from."""
        version, formula = self.audit.version, self.audit.formula
        listed = built_ins(version.game) if version.series == SERIES else []
        commit = version.manifest.commit
        facts = {
            "game": version.game,
            "version": version.name,
            # Any other version is dated by its import, which would make each report differ.
            "date": f"{version.date:%Y-%m-%d}" if commit or listed else "",
            "source": version.manifest.source + (f" ({commit[:7]})" if commit else ""),
            "licence": next((each.licence for each in listed if each.label == version.label), ""),
            "snapshot": version.snapshot[:8],
            "formula": formula.name,
            "formula_description": formula.rules.description,
            "formula_source": formula.rules.source,
        }
        return {name: fact for name, fact in facts.items() if fact}

    @property
    def factions(self) -> pl.DataFrame:
        """How many units of each faction have each verdict."""
        counts = {verdict: pl.col("verdict").eq(verdict).sum() for verdict in VERDICTS}
        return self.findings.group_by("faction").agg(units=pl.len(), **counts).sort("faction")

    @cached_property
    def versions(self) -> list[Version]:
        """The series up to this version. Later ones may be drafts that are not for sharing."""
        version = self.audit.version
        series = self.auditor.series(version)
        if version in series:
            return series[: series.index(version) + 1]
        earlier = (each for each in series if each.date <= version.date)
        return [*(each for each in earlier if each.label != version.label), version]

    @cached_property
    def history(self) -> pl.DataFrame:
        """The findings of each of `versions`, at its `index`, under each unit's id of today."""
        audits = [*self.auditor.audits(self.versions[:-1], self.audit.formula), self.audit]
        numbered = threads([audit.findings for audit in audits])
        today = {thread: unit_id for unit_id, thread in numbered[-1].items()}
        frames = []
        for index, (audit, numbers) in enumerate(zip(audits, numbered, strict=True)):
            ids = [today.get(numbers[unit_id]) for unit_id in audit.findings["unit_id"]]
            followed = pl.Series(ids, dtype=pl.String)
            frames.append(audit.findings.with_columns(unit_id=followed, index=index))
        return pl.concat(frames).join(self.findings, "unit_id", "semi", maintain_order="left")

    @cached_property
    def changes(self) -> Changes | None:
        before = self.before
        if not before:
            previous = self.auditor.shelf.previous(self.audit.version)
            if not previous or previous.problem():
                return None
            before = self.auditor.audit(previous, self.audit.formula)
        gone = self._narrowed(before.findings, before)["unit_id"].implode()
        shown = (
            pl.when(status="removed")
            .then(pl.col("unit_id").is_in(gone))
            .otherwise(pl.col("unit_id").is_in(self.findings["unit_id"].implode()))
        )
        rows = diff(self.auditor, before, self.audit).rows.filter(shown, newsworthy())
        worded = [[unquoted(text) for text in texts] for texts in rows["changes"].to_list()]
        changes = pl.Series("changes", worded, pl.List(pl.String))
        return Changes(before, rows.with_columns(changes).drop("parts"))

    @cached_property
    def price_list(self) -> PriceList | None:
        """That of a fitted formula, if there were enough units to fit it."""
        if not self.audit.formula.fitted or self.audit.terms.is_empty():
            return None
        from audits.regression.price_list import price_list

        catalogue = self.auditor.catalogue(self.audit.version)
        return price_list(self.auditor.game, catalogue, self.audit.formula)

    @property
    def faults(self) -> pl.DataFrame:
        """With the `unit` and `faction` of each, and no quotation that could be a rule's text."""
        names = self.findings.select("unit_id", "faction", "unit")
        faults = self.audit.version.table("faults")
        quoted = (
            cells_only(faults["text"]),
            cells_only(faults["correction"]),
            without_quotations(faults["problem"]),
        )
        return (
            faults.with_columns(*quoted, corrected=pl.col("correction").is_not_null())
            .join(names, "unit_id", "left", maintain_order="left")
            .filter(pl.col("unit_id").is_null() | pl.col("unit").is_not_null())
        )

    def _narrowed(self, findings: pl.DataFrame, audit: Audit) -> pl.DataFrame:
        return narrowed(findings, audit.version, self.faction, self.without)


def open_report(
    auditor: Auditor,
    version: str | None = None,
    formula: str | None = None,
    against: str | None = None,
    faction: str | None = None,
    without: Sequence[str] = (),
) -> Report:
    """The report that a user's words ask for. `against` is VERSION or VERSION@FORMULA."""
    chosen = auditor.version(version)
    audit, before = auditor.audit(chosen, auditor.formula(formula, chosen)), None
    if against:
        other, its_formula = auditor.side(against)
        before = auditor.audit(other, auditor.formula(its_formula or formula, chosen))
    faction = faction and faction_named(faction, audit.findings)
    report = Report(auditor, audit, before, faction, without)
    if report.findings.is_empty():
        raise AuditError(f"{report.subject}: no unit is left to report on")
    return report
