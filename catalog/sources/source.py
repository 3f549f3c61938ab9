"""What a user names as a source: a file, folder, archive, repository, bundle or URL."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from catalog.files import Files, read_path
from catalog.store.workspace import Workspace
from schemas.errors import AuditError

if TYPE_CHECKING:
    from catalog.sources.git import History, Revision

_URL = re.compile(r"(https?|ssh|git|file)://|\w[\w.-]*@\w[\w.-]*:")
_ENDING = re.compile(r"(?i)(\.tar)?\.([a-z]{2,6}|bz2)$")


@dataclass(frozen=True)
class AsItStands:
    """A path's present files, in the shape of a git revision."""

    label: str
    date: datetime
    path: Path
    suffixes: Collection[str]
    commit = None
    blobs = None

    def read(self) -> Files:
        return read_path(self.path, self.suffixes)


@dataclass(frozen=True)
class Source:
    address: str
    workspace: Workspace
    folder: str = ""
    """The part of a repository to read."""

    @property
    def _path(self) -> Path | None:
        return None if _URL.match(self.address) else Path(self.address).expanduser().absolute()

    @property
    def name(self) -> str:
        """The default series, and the default label where there is no tag or commit."""
        path = self._path.resolve() if self._path else PurePosixPath(self.shown.replace(":", "/"))
        name = path.parent.name if path.name == ".git" else path.name
        return name if self._path and self._path.is_dir() and name[-4:] != ".git" else _stem(name)

    @property
    def shown(self) -> str:
        """As a manifest records it, for others to read: no password, and no private folders."""
        if not self._path:
            return re.sub(r"(?<=://)[^/]*@|[?#].*", "", self.address)
        path, root = self._path.resolve(), self.workspace.root
        return path.relative_to(root).as_posix() if path.is_relative_to(root) else path.name

    def revisions(
        self, suffixes: Collection[str], rev: str | None = None, history: History | None = None
    ) -> list[Revision | AsItStands]:
        """The one revision asked for, or a history of them, oldest first."""
        path = self._path
        if path and not (rev or history or _only_git(path)):
            return [AsItStands(self.name, datetime.now(UTC), path / self.folder, suffixes)]
        from catalog.sources.git import Repository

        git, inside = self._repository()
        inside = "/".join(PurePosixPath(inside, self.folder.strip("/")).parts)
        repository = Repository(git, inside, suffixes)
        if not history:
            return [repository.at(rev)]
        if not (found := repository.history(history, rev)):
            lacks = (
                "tags; try --history commits" if history == "tags" else "commits with data files"
            )
            raise AuditError(f"{self.shown}: the repository has no {lacks}")
        return list(found)

    def _repository(self) -> tuple[Path, str]:
        """The repository on this machine, and the source's place in it."""
        import pygit2

        from catalog.sources.mirror import mirror

        if not self._path:
            return mirror(self.address, self.shown, self.workspace), ""
        path = self._path.resolve()
        existing = next(each for each in (path, *path.parents) if each.exists())
        if existing.suffix == ".bundle" and existing.is_file():
            copy = mirror(str(existing), existing.name, self.workspace)
            return copy, path.relative_to(existing).as_posix()
        found = pygit2.discover_repository(existing if existing.is_dir() else existing.parent)
        if not found:
            lacks = "is not in a git repository, so it has no revisions or history"
            absent = "there is no such file or folder"
            raise AuditError(f"{self.address}: {lacks if path.exists() else absent}")
        git = Path(found).resolve()
        tops = (each for each in (path, *path.parents) if each == git or (each / ".git").exists())
        return git, path.relative_to(next(tops)).as_posix()


def _stem(name: str) -> str:
    return _ENDING.sub("", name) or name


def _only_git(path: Path) -> bool:
    """Whether a path has no plain files to read: a bundle, a place in one, or a bare repository."""
    bundled = any(each.suffix == ".bundle" and each.is_file() for each in (path, *path.parents))
    return bundled or ((path / "HEAD").is_file() and (path / "objects").is_dir())
