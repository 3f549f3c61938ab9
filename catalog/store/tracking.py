"""DVC's part: one pointer for each snapshot, so that branches merge and nothing is an output."""

import logging
import os
import subprocess
import sys
from pathlib import Path

from catalog.store.versions import read_manifests
from catalog.store.workspace import Workspace
from schemas.errors import AuditError

log = logging.getLogger("audit")


def dvc(root: Path, *arguments: str) -> None:
    """Run DVC in its own process: imported, it takes over logging and standard output."""
    done = subprocess.run(
        [sys.executable, "-P", "-m", "dvc", *arguments],
        cwd=root,
        env={**os.environ, "DVC_NO_ANALYTICS": "1"},
        capture_output=True,
        text=True,
        errors="replace",
    )
    if done.returncode:
        raise AuditError(f"`dvc {arguments[0]}` failed: {done.stderr.strip()}")


def track_snapshots(workspace: Workspace, game: str) -> None:
    """Give every snapshot that a manifest names its pointer, if the workspace uses DVC."""
    if not (workspace.root / ".dvc").is_dir() or not workspace.versions(game).is_dir():
        return
    with workspace.lock("dvc"):
        named = {manifest.snapshot for manifest in read_manifests(workspace.versions(game))}
        folders = (workspace.snapshots(game) / snapshot for snapshot in sorted(named))
        untracked = [
            folder.relative_to(workspace.root).as_posix()
            for folder in folders
            if folder.is_dir() and not folder.with_suffix(".dvc").exists()
        ]
        try:
            if untracked:
                dvc(workspace.root, "add", *untracked)
        except AuditError as error:
            log.warning("The version is stored, and the next import will track it. %s", error)
