"""What every command does around its own work."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from cli.options import Format
from cli.output import say

if TYPE_CHECKING:
    from audits.auditor import Auditor
    from audits.formula import Formula
    from catalog.store.versions import Version


def open_game(game: str, workspace: Path | None) -> Auditor:
    from audits.auditor import Auditor
    from catalog.store.workspace import Workspace

    return Auditor(game, Workspace.find(workspace))


@contextmanager
def auditing(game: str, workspace: Path | None) -> Iterator[Auditor]:
    """A game's auditor. The database is brought up to date once the answer is out."""
    auditor = open_game(game, workspace)
    yield auditor
    from audits.database import sync

    sync(auditor)


def headline(version: Version, formula: Formula, format: Format, subject: str = "") -> None:
    """Name the version and formula used."""
    used = f"{version.game} {version.name}, formula {formula.name}"
    say(f"{subject}: {used}" if subject else used, format, heading=True)
