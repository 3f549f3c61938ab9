"""One game's versions in a workspace: naming, finding and adding them."""

import re
from collections import Counter
from copy import replace
from datetime import UTC, datetime, timedelta
from functools import cached_property

from catalog.store.built_in import SERIES, built_in_snapshots, built_ins
from catalog.store.parcels import Parcel
from catalog.store.readings import LoadImporter
from catalog.store.versions import Manifest, Version, read_manifests, write_manifest
from catalog.store.workspace import Workspace
from schemas.errors import AuditError


class Shelf:
    def __init__(self, game: str, workspace: Workspace, importer: LoadImporter) -> None:
        self.game = game
        self.workspace = workspace
        self.importer = importer

    @cached_property
    def _built_in(self) -> list[Manifest]:
        lists = (each.manifests(self.workspace, self.importer) for each in built_ins(self.game))
        return [manifest for manifests in lists for manifest in manifests]

    @cached_property
    def versions(self) -> list[Version]:
        """In the order of their import, the built-in ones first."""
        kept: list[Manifest] = []
        newest: dict[str, tuple[str, str]] = {}
        for manifest in self._built_in + read_manifests(self.workspace.versions(self.game)):
            # Two branches may have made the same import.
            if newest.get(manifest.label) != (manifest.snapshot, manifest.series):
                newest[manifest.label] = manifest.snapshot, manifest.series
                kept.append(manifest)
        newer = Counter(manifest.label for manifest in kept)
        versions = []
        for manifest in kept:
            newer[manifest.label] -= 1
            age = newer[manifest.label]
            name = f"{manifest.label}~{age}" if age else manifest.label
            versions.append(Version(self.game, name, manifest, self._parcel(manifest)))
        return versions

    def refresh(self) -> None:
        """Take in what other commands have imported meanwhile."""
        self.__dict__.pop("versions", None)

    def _parcel(self, manifest: Manifest) -> Parcel:
        if manifest.series == SERIES:
            return Parcel(built_in_snapshots(self.workspace, self.game) / manifest.snapshot)
        return Parcel(self.workspace.snapshots(self.game) / manifest.snapshot)

    def default(self) -> Version:
        """The newest of the series last imported, else the built-in one."""
        if not self.versions:
            raise AuditError(
                f"no {self.game} catalogue has been imported yet; run `audit import {self.game}` "
                f"for the community's, or `audit import {self.game} SOURCE` for your own"
            )
        last = self.versions[-1].manifest
        # An import that found nothing new leaves no manifest, and still counts as the last.
        series, when = self.workspace.recall(f"{self.game}-import") or (SERIES, "")
        if when > last.imported.isoformat() and series != SERIES and self.dated(series):
            return self.dated(series)[-1]
        if last.series != SERIES:
            return self.dated(last.series)[-1]
        label = next(each.label for each in built_ins(self.game) if each.default)
        return next(version for version in self.series(SERIES) if version.label == label)

    def find(self, spec: str) -> Version | None:
        """By name, in any letter case if that is unambiguous, or by a prefix of its snapshot."""
        spec = spec.removesuffix("~0")
        named = [each for each in self.versions if each.name == spec] or [
            each for each in self.versions if each.name.casefold() == spec.casefold()
        ]
        if len(named) == 1:
            return named[0]
        if not re.fullmatch(r"[0-9a-f]{4,64}", spec):
            return None
        found = {each.snapshot: each for each in self.versions if each.snapshot.startswith(spec)}
        if len(found) > 1:
            names = " and ".join(each.name for each in found.values())
            raise AuditError(f'"{spec}" starts the ids of {names}; give more of it')
        return next(iter(found.values()), None)

    def dated(self, series: str) -> list[Version]:
        """Every version of a series, by date and then by import."""
        members = (version for version in self.versions if version.series == series)
        return sorted(members, key=lambda version: version.date)

    def series(self, name: str) -> list[Version]:
        """One list through time. A commit or built-in that was read twice counts as last read."""
        dated = self.dated(name)
        last = {(each.label, each.manifest.commit): each for each in dated}
        return [
            each
            for each in dated
            if last[each.label, each.manifest.commit] is each
            or not (each.manifest.commit or name == SERIES)
        ]

    def previous(self, version: Version) -> Version | None:
        dated = self.dated(version.series)
        if version not in dated:
            return dated[-1] if dated else None
        index = dated.index(version)
        return dated[index - 1] if index else None

    def add(self, manifest: Manifest, *, any_series: bool) -> tuple[Version, bool]:
        """The label's newest version, and whether the manifest made it so."""
        with self.workspace.lock("versions"):
            self.refresh()
            namesakes = [each for each in self.versions if each.label == manifest.label]
            # Two repositories may share a tag, and refreshing one must not repeat its versions.
            own = [each for each in namesakes if manifest.commit and each.series == manifest.series]
            newest = next(reversed(own or namesakes), None)
            same = newest and newest.snapshot == manifest.snapshot
            if newest and same and (any_series or newest.series == manifest.series):
                now = datetime.now(UTC).isoformat()
                self.workspace.remember(f"{self.game}-import", [newest.series, now])
                return newest, False
            if self.versions and (last := self.versions[-1].manifest.imported) >= manifest.imported:
                # A colleague's clock ran ahead, and this import must still come after theirs.
                after = last + timedelta(microseconds=1)
                date = manifest.date if manifest.commit else after
                manifest = replace(manifest, imported=after, date=date)
            write_manifest(self.workspace.versions(self.game), manifest)
            self.refresh()
        return next(each for each in self.versions if each.manifest == manifest), True
