"""A git repository's data at any commit. The work tree is never touched."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Literal

import pygit2
from pygit2.enums import FileMode

from catalog.files import Files, gather, is_data
from schemas.errors import AuditError
from schemas.names import unknown

type History = Literal["tags", "monthly", "commits"]


@dataclass(frozen=True)
class Revision:
    """The data files of one commit, by blob id, so that another process can read them."""

    label: str
    date: datetime
    commit: str
    repository: str
    blobs: tuple[tuple[str, str], ...]

    def read(self) -> Files:
        odb = pygit2.Repository(self.repository).odb

        def content(blob: str) -> bytes:
            return bytes(odb.read(blob)[1])

        return gather(
            (name, odb.read_header(blob)[1], partial(content, blob)) for name, blob in self.blobs
        )


class Repository:
    """The files with the given suffixes, at or under `inside`, through a repository's history."""

    def __init__(self, path: Path, inside: str, suffixes: Collection[str]) -> None:
        try:
            self._git = pygit2.Repository(str(path))
        except pygit2.GitError as error:
            raise AuditError(f"{path}: cannot be opened as a git repository ({error})") from None
        self._inside = inside
        self._suffixes = suffixes
        self._trees: dict[pygit2.Oid, list[tuple[str, str]]] = {}
        self._tags = dict(self._references("refs/tags/"))
        self._tag_of = {commit.id: tag for tag, commit in self._tags.items()}

    def at(self, rev: str | None) -> Revision:
        return self._revision(self._tip(rev), rev if rev in self._tags else None)

    def history(self, kind: History, rev: str | None) -> list[Revision]:
        """Oldest first, up to `rev`: tags, or first-parent commits that touch the data."""
        walker = self._git.walk(self._tip(rev).id, pygit2.enums.SortMode.TOPOLOGICAL)
        if kind != "tags":
            walker.simplify_first_parent()
        commits = list(walker)[::-1]
        if kind == "tags":
            order = {commit.id: index for index, commit in enumerate(commits)}
            tags = sorted(
                (commit.commit_time, order.get(commit.id, -1), tag)
                for tag, commit in self._tags.items()
                if commit.id in order or not rev
            )
            return [self._revision(self._tags[tag], tag) for *_, tag in tags]
        blobs = [self._blobs(commit) for commit in commits]
        touching = [
            commit
            for commit, now, before in zip(commits, blobs, [[], *blobs], strict=False)
            if now and now != before
        ]
        if kind == "commits":
            return [self._revision(commit) for commit in touching]
        months = {f"{_date(commit):%Y-%m}": commit for commit in touching}
        return [
            self._revision(commit, self._tag_of.get(commit.id, month))
            for month, commit in months.items()
        ]

    def _revision(self, commit: pygit2.Commit, label: str | None = None) -> Revision:
        label = label or self._tag_of.get(commit.id) or str(commit.id)[:8]
        blobs = tuple(self._blobs(commit))
        return Revision(label, _date(commit), str(commit.id), self._git.path, blobs)

    def _tip(self, rev: str | None) -> pygit2.Commit:
        references = dict(self._references("refs/heads/")) | self._tags
        if not rev and self._git.head_is_unborn:
            if not references:
                raise AuditError("the repository has no commits")
            return max(references.values(), key=lambda commit: commit.commit_time)
        try:
            return self._git.revparse_single(rev or "HEAD").peel(pygit2.Commit)
        except KeyError, ValueError, pygit2.GitError:
            raise unknown("revision", rev or "HEAD", references) from None

    def _references(self, prefix: str) -> Iterator[tuple[str, pygit2.Commit]]:
        for name in sorted(self._git.references):
            if name.startswith(prefix):
                target = self._git.references[name].peel(None)
                if isinstance(target, pygit2.Commit):
                    yield name.removeprefix(prefix), target

    def _blobs(self, commit: pygit2.Commit) -> list[tuple[str, str]]:
        if self._inside and self._inside not in commit.tree:
            return []
        entry = commit.tree[self._inside] if self._inside else commit.tree
        if isinstance(entry, pygit2.Tree):
            return self._listing(entry)
        return [(Path(self._inside).name, str(entry.id))]

    def _listing(self, tree: pygit2.Tree) -> list[tuple[str, str]]:
        if tree.id not in self._trees:
            found = self._trees[tree.id] = []
            for entry in tree:
                name = str(entry.name)
                if isinstance(entry, pygit2.Tree) and not name.startswith("."):
                    found += [(f"{name}/{inner}", blob) for inner, blob in self._listing(entry)]
                elif entry.filemode != FileMode.LINK and is_data(name, self._suffixes):
                    found.append((name, str(entry.id)))
        return self._trees[tree.id]


def _date(commit: pygit2.Commit) -> datetime:
    return datetime.fromtimestamp(commit.commit_time, UTC)
