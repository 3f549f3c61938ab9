"""From a source's revisions to stored versions."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from catalog.files import Files, gather
from catalog.parallel import in_parallel
from catalog.sources.source import AsItStands, Source
from catalog.store.built_in import SERIES
from catalog.store.fingerprints import checksum
from catalog.store.readings import LoadImporter, recall_reading, remember_reading
from catalog.store.shelf import Shelf
from catalog.store.tracking import track_snapshots
from catalog.store.versions import Contents, Manifest, Version, checked_label, write_snapshot
from schemas.errors import AuditError

if TYPE_CHECKING:
    from catalog.sources.git import History, Revision

log = logging.getLogger("audit")


@dataclass(frozen=True)
class Request:
    """An import as the user asked for it. With no source, it is of the game's upstream."""

    source: str | None = None
    label: str | None = None
    series: str | None = None
    rev: str | None = None
    history: History | None = None
    folder: str = ""
    corrections: Path | None = None


@dataclass(frozen=True)
class Outcome:
    """What became of one revision: a version, new or not, or the error that stopped it."""

    label: str
    version: Version | None = None
    added: bool = False
    error: str | None = None


def import_versions(shelf: Shelf, request: Request) -> list[Outcome]:
    """Each version is committed as it is read, so an interrupted history resumes."""
    if request.history and request.label:
        raise AuditError("--history labels each version by its tag or commit; leave out --label")
    source = Source(request.source or _upstream(shelf), shelf.workspace, request.folder)
    series = checked_label(request.series or source.name, "series")
    if series == SERIES:
        raise AuditError(f'the series "{SERIES}" is reserved; choose another with --series')
    label = None if request.label is None else checked_label(request.label)
    revisions = source.revisions(shelf.importer().suffixes, request.rev, request.history)
    readings = _readings(shelf, revisions, _corrections(shelf, request.corrections))
    outcomes = []
    for number, (revision, read) in enumerate(zip(revisions, readings, strict=True), 1):
        if isinstance(read, AuditError):
            if not request.history:
                raise read
            outcomes.append(Outcome(revision.label, error=str(read)))
        else:
            manifest = _manifest(read, source, revision, label or revision.label, series)
            version, added = shelf.add(manifest, any_series=not request.series)
            outcomes.append(Outcome(manifest.label, version, added))
        if request.history:
            log.info("[%d/%d] %s", number, len(revisions), revision.label)
    track_snapshots(shelf.workspace, shelf.game)
    return outcomes


def read_unstored(shelf: Shelf, address: str) -> Version:
    """A path as a version, which lasts only as long as the command."""
    source, importer = Source(address, shelf.workspace), shelf.importer()
    (revision,) = source.revisions(importer.suffixes)
    catalogue = importer.read(revision.read())
    manifest = _manifest(Contents.of(catalogue), source, revision, revision.label, source.name)
    return Version(shelf.game, _shown(address), manifest, catalogue)


def _shown(address: str) -> str:
    """A relative path as it was typed, which tells `old/list.csv` from `new/list.csv`."""
    path = Path(address)
    return path.name if path.is_absolute() else path.as_posix()


def _manifest(
    contents: Contents, source: Source, revision: Revision | AsItStands, label: str, series: str
) -> Manifest:
    return Manifest(
        **msgspec.structs.asdict(contents),
        label=checked_label(label),
        series=series,
        date=revision.date,
        imported=datetime.now(UTC),
        source=source.shown,
        commit=revision.commit,
    )


def _upstream(shelf: Shelf) -> str:
    if not (community := shelf.importer().community):
        raise AuditError(
            f"{shelf.game} has no upstream repository; give a file or folder to import"
        )
    log.warning("No source was given, so this imports %s", community.upstream)
    return community.upstream


def _corrections(shelf: Shelf, path: Path | None) -> Files:
    if not path:
        return {}
    community = shelf.importer().community
    if not community or ".toml" not in community.companions:
        raise AuditError(f"{shelf.game} imports take no corrections file; leave out --corrections")
    return gather([("corrections.toml", path.stat().st_size, path.read_bytes)])


def _readings(
    shelf: Shelf, revisions: list[Revision | AsItStands], extra: Files
) -> Iterator[Contents | AuditError]:
    """Each revision's snapshot, in order. Only those not read before are read."""
    workspace, folder = shelf.workspace, shelf.workspace.snapshots(shelf.game)
    extras = [checksum(content) for content in extra.values()]
    known = [
        recall_reading(workspace, folder, [each.blobs, extras]) if each.blobs else None
        for each in revisions
    ]
    unread = [each for each, contents in zip(revisions, known, strict=True) if not contents]
    fresh = in_parallel(partial(_snapshot, shelf.importer, folder, extra), unread)
    for revision, contents in zip(revisions, known, strict=True):
        read = contents or next(fresh)
        if revision.blobs and isinstance(read, Contents):
            remember_reading(workspace, folder, [revision.blobs, extras], read)
        yield read


def _snapshot(
    importer: LoadImporter, folder: Path, extra: Files, revision: Revision | AsItStands
) -> Contents | AuditError:
    try:
        return write_snapshot(folder, importer().read(revision.read() | extra))
    except AuditError as error:
        return error
