"""Hashes that tell when something derived is out of date."""

import hashlib
import json
from functools import cache
from pathlib import Path

_PACKAGES = Path(__file__).parents[2]


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, default=str).encode()).hexdigest()[:20]


def checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


@cache
def code_fingerprint(package: str) -> str:
    """Of one of the project's packages, with the game knowledge that sits beside its code."""
    digest = hashlib.sha256()
    for folder, folders, names in (_PACKAGES / package).walk():
        # Built-in catalogues and formulas are fingerprinted as the inputs that they are.
        folders[:] = sorted(set(folders) - {"__pycache__", "data", "formulas"})
        for name in sorted(names):
            digest.update(name.encode() + (folder / name).read_bytes())
    return digest.hexdigest()


def reading_code() -> str:
    """Of all the code between a source and its snapshot."""
    return fingerprint(code_fingerprint("schemas"), code_fingerprint("catalog"))
