"""The data files of one source at one moment, wherever they came from."""

import io
import tarfile
import zipfile
from collections.abc import Callable, Collection, Iterable
from pathlib import Path, PurePosixPath

from schemas.errors import AuditError

type Files = dict[str, bytes]
"""Each file's content, by its name within the source."""

MAX_FILE_BYTES = 100 * 2**20
MAX_SOURCE_BYTES = 1024 * 2**20
MAX_FILES = 10_000
ARCHIVES = (".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")


def suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def is_data(name: str, suffixes: Collection[str]) -> bool:
    """Whether a file is of a wanted kind, and not hidden or an editor's litter."""
    parts = [part for part in PurePosixPath(name).parts if part != ".."]
    litter = any(part.startswith((".", "~$", "__MACOSX")) for part in parts)
    return suffix(name) in suffixes and not litter


def gather(members: Iterable[tuple[str, int, Callable[[], bytes]]]) -> Files:
    """Read (name, size, reader) members, after checking that they are within the limits."""
    listed, total = [], 0
    for name, size, read in members:
        total += size
        listed.append((name, read))
        if size > MAX_FILE_BYTES:
            raise AuditError(f"{name}: larger than the limit of {MAX_FILE_BYTES >> 20} MB a file")
        if total > MAX_SOURCE_BYTES or len(listed) > MAX_FILES:
            limit = f"{MAX_SOURCE_BYTES >> 20} MB or {MAX_FILES:,} files"
            raise AuditError(f"{name}: the source is past the limit of {limit}")
    return dict(sorted((name, read()) for name, read in listed))


def read_path(path: Path, suffixes: Collection[str]) -> Files:
    """The data files in a folder or an archive, or the one file named."""
    if path.is_dir():
        found = {file.relative_to(path).as_posix(): file for file in _walk(path)}
        wanted = {name: file for name, file in found.items() if is_data(name, suffixes)}
    elif path.name.lower().endswith(ARCHIVES):
        return read_archive(path.name, path, suffixes)
    elif path.exists():
        wanted = {path.name: path}
    else:
        raise AuditError(f"{path}: there is no such file or folder")
    return gather((name, file.stat().st_size, file.read_bytes) for name, file in wanted.items())


def _walk(folder: Path) -> Iterable[Path]:
    for parent, folders, names in folder.walk():
        folders[:] = [name for name in folders if not name.startswith(".")]
        yield from (parent / name for name in names if (parent / name).is_file())


def read_archive(name: str, archive: Path | bytes, suffixes: Collection[str]) -> Files:
    """The data files in a zip or tar archive. Nothing is unpacked to disk."""
    try:
        with archive.open("rb") if isinstance(archive, Path) else io.BytesIO(archive) as stream:
            if name.lower().endswith(ARCHIVES[1:]):
                with tarfile.open(fileobj=stream) as tar:
                    files = gather(_tar_members(tar, suffixes))
            else:
                with zipfile.ZipFile(stream) as zipped:
                    files = gather(_zip_members(zipped, suffixes))
    except AuditError as error:
        raise AuditError(f"{name}, {error}") from None
    except Exception as error:  # Each codec has errors of its own.
        raise AuditError(f"{name}: cannot be read as an archive ({error})") from None
    return {member: content for member, content in files.items() if is_data(member, suffixes)}


def _zip_members(
    zipped: zipfile.ZipFile, suffixes: Collection[str]
) -> Iterable[tuple[str, int, Callable[[], bytes]]]:
    for info in zipped.infolist():
        if is_data(info.filename, suffixes):
            # Asking for the stated size stops a member that lies about it.
            def read(info: zipfile.ZipInfo = info) -> bytes:
                return zipped.open(info).read(info.file_size + 1)

            yield info.filename, info.file_size, read


def _tar_members(
    tar: tarfile.TarFile, suffixes: Collection[str]
) -> Iterable[tuple[str, int, Callable[[], bytes]]]:
    # Unwanted members count towards the limits too: a tar must be inflated to skip them.
    for info in tar:
        wanted = info.isfile() and is_data(info.name, suffixes)
        stream = tar.extractfile(info) if wanted else None
        yield info.name if info.isfile() else "", info.size, stream.read if stream else bytes
