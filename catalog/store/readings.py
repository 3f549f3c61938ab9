"""Which snapshot each set of source files gave, so that nothing is read twice."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from catalog.store.fingerprints import fingerprint, reading_code
from catalog.store.parcels import Parcel
from catalog.store.versions import Contents
from catalog.store.workspace import Workspace

if TYPE_CHECKING:
    from catalog.importer import Importer

type LoadImporter = Callable[[], Importer]
"""Loading an importer loads pandera, so it is left until something must be read."""


def _topic(folder: Path, files: object) -> str:
    return f"read-{fingerprint(reading_code(), folder.name, files)}"


def recall_reading(workspace: Workspace, folder: Path, files: object) -> Contents | None:
    """The snapshot in `folder` that today's code made from files with this identity."""
    if noted := workspace.recall(_topic(folder, files)):
        contents = msgspec.convert(noted, Contents)
        if Parcel(folder / contents.snapshot).is_whole():
            return contents
    return None


def remember_reading(workspace: Workspace, folder: Path, files: object, contents: Contents) -> None:
    workspace.remember(_topic(folder, files), msgspec.to_builtins(contents))
