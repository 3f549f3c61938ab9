"""What the database should hold for a game, worked out from the files in the workspace."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from audits.accepted import read_acceptances, review
from audits.auditor import Auditor
from audits.formula import Formula
from audits.runs import Run, auditing_code
from catalog.store.fingerprints import fingerprint
from catalog.store.loading import Holdings
from catalog.store.parcels import Parcel
from catalog.store.versions import Version
from schemas.errors import AuditError

if TYPE_CHECKING:
    import polars as pl


def select(auditor: Auditor, version: Version | None, formula: Formula | None) -> None:
    """Remember what `audit run` was given. What it was not given follows the defaults."""
    given = [version.name if version else None, auditor.spec(formula) if formula else None]
    auditor.workspace.remember(f"{auditor.name}-run", given)


def selected(auditor: Auditor) -> tuple[Version, Formula] | None:
    """The audit that `mispriced` shows. What was given and has since gone counts as not given."""
    if not auditor.shelf.versions:
        return None
    name, spec = auditor.workspace.recall(f"{auditor.name}-run") or (None, None)
    version = (name and auditor.shelf.find(name)) or auditor.shelf.default()
    for formula in (spec, None):
        try:
            return version, auditor.formula(formula, version)
        except AuditError:
            continue
    return None


def version_rows(auditor: Auditor) -> list[dict[str, Any]]:
    """The rows of the `versions` table, series by series."""
    shelf = auditor.shelf
    default = shelf.default() if shelf.versions else None
    rows = []
    for series in dict.fromkeys(version.series for version in shelf.versions):
        positions = {each.name: number for number, each in enumerate(shelf.series(series), 1)}
        rows += [
            {
                "game": auditor.name,
                "version": version.name,
                "series": series,
                "position": positions.get(version.name),
                "date": version.date.date(),
                "units": version.manifest.units,
                "faults": version.manifest.faults,
                "formula": version.manifest.formula,
                "is_default": version is default,
                "source": version.manifest.source,
                "commit": version.manifest.commit,
                "snapshot": version.snapshot,
                "problem": version.problem(),
            }
            for version in shelf.dated(series)
        ]
    return rows


def holdings(auditor: Auditor) -> Holdings:
    auditor.shelf.refresh()
    rows = version_rows(auditor)
    sound = {row["version"] for row in rows if not row["problem"]}
    versions = [each for each in auditor.shelf.versions if each.name in sound]
    snapshots = {
        each.snapshot: each.content for each in versions if isinstance(each.content, Parcel)
    }
    runs = [run for run in auditor.runs if run.current and run.snapshot in snapshots]
    chosen = selected(auditor)
    shown = [[chosen[0].name, chosen[1].name]] if chosen else []
    names = [run.parcel.folder.name for run in runs]
    return Holdings(
        game=auditor.name,
        stamp=fingerprint(auditing_code(), rows, names, shown, read_acceptances(auditor)),
        snapshots=snapshots,
        runs=runs,
        tables=lambda: auditor.game.importer.tables,
        listings=partial(_listings, auditor, rows, versions, runs, shown),
    )


def _listings(
    auditor: Auditor,
    rows: list[dict[str, Any]],
    versions: Sequence[Version],
    runs: Sequence[Run],
    shown: list[list[str]],
) -> dict[str, pl.DataFrame]:
    import polars as pl

    from audits.matching import threads

    def listing(records: Sequence[Sequence[object]], *columns: str) -> pl.DataFrame:
        frame = pl.DataFrame(records, columns, orient="row")
        return frame.with_columns(game=pl.lit(auditor.name))

    followed: list[tuple[str, str, int]] = []
    for series in dict.fromkeys(version.series for version in versions):
        members = [each for each in auditor.shelf.series(series) if each in versions]
        numbered = threads([each.table("units") for each in members])
        for version, numbers in zip(members, numbered, strict=True):
            followed += [(version.name, *item) for item in numbers.items()]
    accepted: list[tuple[str, str, str]] = []
    by_snapshot = {version.snapshot: version for version in versions}
    for run in runs if read_acceptances(auditor) else []:
        found = review(auditor, by_snapshot[run.snapshot], run.formula, run.parcel.read("findings"))
        accepted += [(run.parcel.folder.name, *item) for item in found.holding.items()]
    stored = [(run.snapshot, run.formula, run.parcel.folder.name) for run in runs]
    return {
        "versions": pl.DataFrame(rows, infer_schema_length=None),
        "store.runs": listing(stored, "snapshot", "formula", "run"),
        "store.selected": listing(shown, "version", "formula"),
        "store.threads": listing(followed, "version", "unit_id", "thread"),
        "store.accepted": listing(accepted, "run", "unit_id", "reason"),
    }
