"""The folder that holds a user's versions, and where each thing is in it."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from catalog.store.atomic import write_file
from schemas.errors import AuditError

if TYPE_CHECKING:
    from filelock import BaseFileLock

MARKER = ".audit-workspace"


@dataclass(frozen=True)
class Workspace:
    root: Path

    @classmethod
    def find(cls, given: Path | None = None) -> Workspace:
        """The folder given, else AUDIT_WORKSPACE, else the nearest marked one, else the user's."""
        here = Path.cwd()
        marked = (folder for folder in (here, *here.parents) if (folder / MARKER).is_file())
        root = given or os.environ.get("AUDIT_WORKSPACE") or next(marked, None)
        if not root:
            from platformdirs import user_data_path

            root = user_data_path("points-audit", appauthor=False)
        root = Path(root).expanduser().resolve()
        if root.is_file():
            raise AuditError(f"{root}: is a file, and a workspace is a folder")
        return cls(root)

    @property
    def database(self) -> Path:
        return self.root / "audit.duckdb"

    def versions(self, game: str) -> Path:
        return self.root / "versions" / game

    def snapshots(self, game: str) -> Path:
        return self.root / "snapshots" / game

    def accepted(self, game: str) -> Path:
        return self.root / "accepted" / game

    def local(self, *parts: str) -> Path:
        """A place for what is derived or remembered on this machine, which git ignores."""
        folder = self.root / ".audit"
        if not (folder / ".gitignore").exists():
            write_file(folder / ".gitignore", b"*\n", durable=False)
        return folder.joinpath(*parts)

    def lock(self, name: str) -> BaseFileLock:
        """A lock between commands, which the system frees if its holder dies."""
        from filelock import FileLock

        return FileLock(self.local(f"{name}.lock"))

    def remember(self, topic: str, value: object) -> None:
        if self.recall(topic) != value:
            write_file(self.local("notes", topic), json.dumps(value).encode(), durable=False)

    def recall(self, topic: str) -> Any:
        try:
            return json.loads((self.root / ".audit" / "notes" / topic).read_bytes())
        except OSError, ValueError:
            return None
