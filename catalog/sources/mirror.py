"""A private, bare copy of a repository that is at a URL or in a bundle."""

import shutil
import subprocess
from pathlib import Path

from catalog.store.fingerprints import fingerprint
from catalog.store.workspace import Workspace
from schemas.errors import AuditError


def mirror(address: str, shown: str, workspace: Workspace) -> Path:
    """The copy, brought up to date. `shown` is the address without any password."""
    folder = workspace.local("sources", fingerprint(address))
    references = ["+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"]
    fetch = ["--git-dir", str(folder), "fetch", "--quiet", "--prune", "--no-write-fetch-head"]
    with workspace.lock(f"source-{folder.name}"):
        if folder.exists() and not _git(*fetch, "--", address, *references):
            return folder
        part = folder.with_suffix(".part")
        shutil.rmtree(part, ignore_errors=True)
        if failure := _git("clone", "--quiet", "--bare", "--", address, str(part)):
            raise AuditError(f"{shown}: git could not read it: {failure.replace(address, shown)}")
        _git("--git-dir", str(part), "config", "--remove-section", "remote.origin")
        shutil.rmtree(folder, ignore_errors=True)
        return part.replace(folder)


def _git(*arguments: str) -> str:
    """What went wrong, if anything did."""
    try:
        done = subprocess.run(["git", *arguments], capture_output=True, text=True, errors="replace")
    except FileNotFoundError:
        raise AuditError(
            "reading a URL or a bundle needs git; install it, or give a folder"
        ) from None
    return (done.stderr.strip() or f"exit status {done.returncode}") if done.returncode else ""
