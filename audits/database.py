"""Keeping the database up to date, and auditing whatever a query needs before it runs."""

import logging
import re
from collections.abc import Iterator
from contextlib import suppress

from audits.auditor import Auditor
from audits.formula import Formula
from audits.holdings import holdings, selected
from audits.registry import GAMES
from catalog.store.database import Database
from catalog.store.loading import Holdings
from catalog.store.query import LIST_COLUMNS, Answer, DamagedDatabaseError, ask
from catalog.store.versions import Version
from catalog.store.workspace import Workspace
from schemas.errors import AuditError

log = logging.getLogger("audit")

_AUDITED = {"findings", "mispriced", "cost_terms", "discrepancies"}


def sync(auditor: Auditor) -> None:
    """Other games are left alone, unless the file has to be made again."""
    workspace = auditor.workspace

    def imported_games() -> list[Holdings]:
        found = []
        for game in (game for game in GAMES if workspace.versions(game).exists()):
            with suppress(AuditError):  # That game's own commands will report it.
                found.append(holdings(Auditor(game, workspace)))
        return found

    Database(workspace, imported_games).sync(lambda: [holdings(auditor)])


def query(workspace: Workspace, sql: str | None) -> Answer:
    """The answer to read-only SQL or, with none, the list of tables and columns."""
    auditors = [Auditor(game, workspace) for game in GAMES]
    for auditor in auditors:
        versions = auditor.readable(auditor.shelf.versions)
        _prepare(auditor, [job for job in _needed(auditor, sql or "") if job[0] in versions])
    database = Database(workspace, list)

    def answer() -> Answer:
        with database.reading(lambda: [holdings(auditor) for auditor in auditors]) as connection:
            return ask(connection, sql or LIST_COLUMNS)

    try:
        return answer()
    except DamagedDatabaseError:
        log.warning("%s is corrupt, so it is being rebuilt.", workspace.database.name)
        database.discard()
        return answer()


def _prepare(auditor: Auditor, jobs: list[tuple[Version, Formula]]) -> None:
    """A formula file that has been broken since it was run must not block every query."""
    for name in dict.fromkeys(formula.name for _, formula in jobs):
        try:
            auditor.prepare([job for job in jobs if job[1].name == name])
        except AuditError as error:
            log.warning("%s's findings under %s are left out: %s", auditor.name, name, error)


def _needed(auditor: Auditor, sql: str) -> Iterator[tuple[Version, Formula]]:
    words = set(re.findall(r"\w+", sql.lower()))
    if not words & _AUDITED or not (chosen := selected(auditor)):
        return
    shelf = auditor.shelf
    wanted: list[tuple[Version, str | None]] = [(shelf.default(), None)]
    wanted += [(version, None) for version in shelf.versions if f"'{version.name}'" in sql]
    # An earlier run whose formula or code has changed is made again, not left stale.
    by_snapshot = {version.snapshot: version for version in shelf.versions}
    wanted += [(by_snapshot[r.snapshot], r.spec) for r in auditor.runs if r.snapshot in by_snapshot]
    if "discrepancies" in words:
        for series in dict.fromkeys(version.series for version in shelf.versions):
            members = shelf.series(series)
            spec = auditor.spec(chosen[1]) if chosen[0] in members else members[-1].manifest.formula
            wanted += [(version, spec) for version in members]
    for version, name in wanted:
        try:
            yield version, auditor.formula(name, version)
        except AuditError as error:
            if not name:
                log.warning("%s %s is not audited: %s", auditor.name, version.name, error)
    yield chosen
