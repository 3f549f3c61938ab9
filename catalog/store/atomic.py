"""Writes that happen whole or not at all."""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path


def _beside(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.with_name(f".{os.urandom(6).hex()}.part")


def _write(path: Path, content: bytes, durable: bool) -> None:
    with path.open("wb") as file:
        file.write(content)
        if durable:
            file.flush()
            os.fsync(file.fileno())


def write_file(path: Path, content: bytes, *, durable: bool = True) -> None:
    """Only data that can be derived again may skip being `durable` through a power cut."""
    part = _beside(path)
    try:
        _write(part, content, durable)
        part.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        part.unlink(missing_ok=True)


def write_folder(path: Path, files: Mapping[str, bytes], *, durable: bool = True) -> None:
    """Make a folder. If another process makes it first, theirs stands."""
    part = _beside(path)
    try:
        part.mkdir()
        for name, content in files.items():
            _write(part / name, content, durable)
        part.replace(path)
    except OSError as error:
        if not all((path / name).exists() for name in files):
            raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        shutil.rmtree(part, ignore_errors=True)
