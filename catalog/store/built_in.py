"""The catalogues that ship with the program, as versions that every workspace has."""

import tomllib
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from pathlib import Path

import msgspec

from catalog.store.fingerprints import checksum, code_fingerprint, fingerprint
from catalog.store.readings import LoadImporter, recall_reading, remember_reading
from catalog.store.versions import Manifest, write_snapshot
from catalog.store.workspace import Workspace

DATA = Path(__file__).parents[1] / "data"
SERIES = "built-in"


@dataclass(frozen=True)
class BuiltIn:
    game: str
    label: str
    date: date
    source: str
    licence: str
    default: bool

    def files(self) -> dict[str, bytes]:
        """Its own sheets, and those that the game's versions share."""
        folder = DATA / self.game
        sheets = sorted([*folder.glob("*.csv"), *(folder / self.label).glob("*.csv")])
        return {sheet.relative_to(folder).as_posix(): sheet.read_bytes() for sheet in sheets}

    def manifests(self, workspace: Workspace, importer: LoadImporter) -> list[Manifest]:
        """Each state of its sheets that the workspace has seen, so that an edit can be diffed."""
        files, folder = self.files(), built_in_snapshots(workspace, self.game)
        identity = {name: checksum(content) for name, content in files.items()}
        if not (now := recall_reading(workspace, folder, identity)):
            now = write_snapshot(folder, importer().read(files), durable=False)
            remember_reading(workspace, folder, identity, now)
        topic = f"seen-{fingerprint(self.game, self.label, code_fingerprint('schemas'))}"
        seen = workspace.recall(topic) or []
        if seen[-1:] != [msgspec.to_builtins(now)]:
            workspace.remember(topic, seen := [*seen, msgspec.to_builtins(now)])
        return [
            Manifest(
                **contents,
                label=self.label,
                series=SERIES,
                date=datetime.combine(self.date, time(), UTC),
                imported=datetime.min.replace(tzinfo=UTC),
                source=self.source,
            )
            for contents in seen
        ]


def built_ins(game: str) -> list[BuiltIn]:
    index = DATA / game / "versions.toml"
    if not index.exists():
        return []
    listed = tomllib.loads(index.read_text("utf-8"))
    return [
        BuiltIn(game, default=version["label"] == listed["default"], **version)
        for version in listed["version"]
    ]


def built_in_snapshots(workspace: Workspace, game: str) -> Path:
    """They can be derived again, so they stay out of git and DVC."""
    return workspace.local("built-in", game)
