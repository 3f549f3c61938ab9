"""A parcel is an immutable folder of Parquet tables, with a label that holds their checksums."""

import io
import json
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from catalog.store.atomic import write_folder
from catalog.store.fingerprints import checksum
from schemas.errors import AuditError

if TYPE_CHECKING:
    import polars as pl

FORMAT = 1
_LABEL = "contents.json"


class DamagedError(AuditError):
    """A parcel is absent or not as it was written."""


@dataclass(frozen=True)
class Parcel:
    folder: Path

    def file(self, table: str) -> Path:
        return self.folder / f"{table}.parquet"

    def verified(self) -> dict[str, Any]:
        """The label, once every table is found to be as it was written."""
        name = _LABEL
        try:
            label: dict[str, Any] = json.loads((self.folder / name).read_bytes())
            if label["format"] > FORMAT:
                raise newer_format(self.folder, label["format"])
            if label["id"] != self.folder.name or label.pop("checksum") != _checksum(label):
                raise ValueError
            for table, expected in label["tables"].items():
                name = self.file(table).name
                stat = self.file(table).stat()
                if _file_checksum(self.file(table), stat.st_size, stat.st_ctime_ns) != expected:
                    raise ValueError
        except FileNotFoundError, ValueError, LookupError, TypeError:
            state = f"is damaged ({name})" if self.folder.exists() else "is missing"
            raise DamagedError(f"{self.folder} {state}") from None
        return label

    def is_whole(self) -> bool:
        try:
            self.verified()
        except DamagedError:
            return False
        return True

    def read(self, table: str) -> pl.DataFrame:
        import polars as pl

        return pl.read_parquet(self.file(table), glob=False, hive_partitioning=False)

    def write(self, tables: Mapping[str, pl.DataFrame], *, durable: bool, **facts: str) -> None:
        """Write the parcel unless it is there already. A damaged one is replaced."""
        present = self.folder.exists()
        if self.is_whole():
            return
        files, checksums = {}, {}
        for table, frame in tables.items():
            frame.rechunk().write_parquet(stream := io.BytesIO())
            files[self.file(table).name] = stream.getvalue()
            checksums[table] = checksum(stream.getvalue())
        label = {"format": FORMAT, "id": self.folder.name, **facts, "tables": checksums}
        files[_LABEL] = json.dumps({**label, "checksum": _checksum(label)}, indent=1).encode()
        if present:
            self.remove()
        write_folder(self.folder, files, durable=durable)

    def remove(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)


def newer_format(path: Path, found: int) -> AuditError:
    return AuditError(
        f"{path} is in format {found}, and this release reads up to {FORMAT}; upgrade points-audit"
    )


@lru_cache(maxsize=4096)
def _file_checksum(file: Path, size: int, changed: int) -> str:
    """A command asks about a parcel several times, and reads it again only if it has changed."""
    return checksum(file.read_bytes())


def _checksum(label: dict[str, Any]) -> str:
    return checksum(json.dumps(label, sort_keys=True).encode())
