"""`audit.duckdb`: derived from the snapshots and runs, so that it can always be made again."""

import logging
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import duckdb

from catalog.store.fingerprints import reading_code
from catalog.store.loading import Holdings, load
from catalog.store.workspace import Workspace
from schemas.errors import AuditError

log = logging.getLogger("audit")

_WORTH_THREADS = 8

type Config = dict[str, str | bool | int | float | list[str]]
_OFFLINE: Config = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}
# DuckDB 1.x clients cannot open the default storage format.
_WRITING: Config = {**_OFFLINE, "storage_compatibility_version": "v1.0.0"}
_READING: Config = {**_OFFLINE, "enable_external_access": False, "lock_configuration": True}


class Database:
    """`everything` lists each game's holdings, and is asked only to rebuild or to query."""

    def __init__(self, workspace: Workspace, everything: Callable[[], Sequence[Holdings]]) -> None:
        self._workspace = workspace
        self._everything = everything

    def sync(self, holdings: Callable[[], Sequence[Holdings]]) -> bool:
        """Whether the file now matches. `holdings` is asked under the lock, so it is current."""
        path = self._workspace.database
        with self._workspace.lock("database"):
            try:
                try:
                    _update(path, holdings())
                except _DERIVED_AGAIN as error:
                    if _is_held(error) or isinstance(error, duckdb.OutOfMemoryException):
                        raise
                    if path.exists() and not isinstance(error, _OutdatedError):
                        log.warning("%s could not be used, so it is being rebuilt.", path.name)
                    self._rebuild([*holdings(), *self._everything()])
            except (duckdb.Error, OSError) as error:
                why = "another program has it open" if _is_held(error) else str(error)
                log.warning("%s was not updated (%s), so this came from Parquet.", path.name, why)
                return False
        return True

    def _rebuild(self, holdings: Sequence[Holdings]) -> None:
        path, part = self._workspace.database, self._workspace.local("audit.duckdb")
        try:
            _build(part, holdings)
            _log_of(path).unlink(missing_ok=True)
            part.replace(path)
        finally:
            _remove(part)

    def _opened(
        self, holdings: Callable[[], Sequence[Holdings]]
    ) -> duckdb.DuckDBPyConnection | None:
        """A connection for reading, if the file can be opened and is up to date."""
        with self._workspace.lock("database"), suppress(*_DERIVED_AGAIN), ExitStack() as closing:
            connection = closing.enter_context(
                duckdb.connect(self._workspace.database, True, _READING)
            )
            if not _stale(connection, holdings()):
                closing.pop_all()
                return connection
        return None

    def discard(self) -> None:
        """For damage that shows only when a query reaches it."""
        with self._workspace.lock("database"):
            _remove(self._workspace.database)

    @contextmanager
    def reading(
        self, holdings: Callable[[], Sequence[Holdings]]
    ) -> Iterator[duckdb.DuckDBPyConnection]:
        """A connection that can change nothing and read no other file."""
        connection = self._opened(holdings) or (self.sync(holdings) and self._opened(holdings))
        if connection:
            with connection:
                yield connection
            return
        with tempfile.TemporaryDirectory() as folder:
            try:
                _build(path := Path(folder) / "audit.duckdb", holdings())
            except duckdb.Error as error:
                raise AuditError(f"the database could not be built: {error}") from None
            with duckdb.connect(path, True, _READING) as connection:
                yield connection


class _OutdatedError(Exception):
    """The file is absent, or was laid out by other code."""


_DERIVED_AGAIN = (_OutdatedError, duckdb.Error, UnicodeDecodeError)


def _log_of(path: Path) -> Path:
    return Path(f"{path}.wal")


def _remove(path: Path) -> None:
    for file in (_log_of(path), path):
        file.unlink(missing_ok=True)


def _is_held(error: Exception) -> bool:
    signs = ("Could not set lock", "used by another process", "different configuration")
    return any(sign in str(error) for sign in signs)


def _stale(connection: duckdb.DuckDBPyConnection, holdings: Sequence[Holdings]) -> list[Holdings]:
    state = connection.execute("SELECT game, code, stamp FROM store.state").fetchall()
    return [each for each in holdings if (each.game, reading_code(), each.stamp) not in state]


def _update(path: Path, holdings: Sequence[Holdings]) -> None:
    if not path.exists():
        raise _OutdatedError
    with duckdb.connect(path, True, _READING) as connection:
        if not (stale := _stale(connection, holdings)):
            return
    # Opening it to write first shows whether another program has it.
    with duckdb.connect(path, config=_WRITING) as connection:
        if connection.execute("FROM store.state WHERE code <> ?", [reading_code()]).fetchall():
            raise _OutdatedError
        _load(connection, stale)


def _build(path: Path, holdings: Sequence[Holdings]) -> None:
    from catalog.store.ddl import shared_ddl

    _remove(path)
    with duckdb.connect(path, config=_WRITING) as connection:
        _load(connection, list({each.game: each for each in holdings}.values()), shared_ddl())
        connection.checkpoint()


def _load(
    connection: duckdb.DuckDBPyConnection, holdings: Sequence[Holdings], first: str = ""
) -> None:
    if sum(len(each.snapshots) for each in holdings) < _WORTH_THREADS:
        connection.execute("SET threads = 1")
    connection.execute(f"SET enable_progress_bar = false; BEGIN; {first}")
    for each in holdings:
        load(connection, each, reading_code())
    connection.commit()
