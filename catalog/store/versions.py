"""A version is a manifest that gives a snapshot its label, series and date."""

import json
import re
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import msgspec

from catalog.store.atomic import write_file
from catalog.store.fingerprints import fingerprint
from catalog.store.parcels import FORMAT, DamagedError, Parcel, newer_format
from schemas.errors import AuditError
from schemas.names import file_stem

if TYPE_CHECKING:
    import polars as pl

    from catalog.catalogue import Catalogue

type Moment = Annotated[datetime, msgspec.Meta(tz=True)]
MAX_LABEL = 100


class Contents(msgspec.Struct, frozen=True, kw_only=True):
    """What can be said of a snapshot without opening it."""

    snapshot: Annotated[str, msgspec.Meta(pattern=r"^[0-9a-f]{64}\Z")]
    formula: str
    units: int
    faults: int

    @staticmethod
    def of(catalogue: Catalogue) -> Contents:
        return Contents(
            snapshot=catalogue.snapshot,
            formula=catalogue.formula,
            units=catalogue["units"].height,
            faults=catalogue["faults"].height,
        )


class Manifest(Contents, frozen=True, kw_only=True):
    format: int = FORMAT
    label: str
    series: str
    date: Moment
    imported: Moment
    source: str
    commit: str | None = None


@dataclass(frozen=True)
class Version:
    game: str
    name: str
    """The label, or `label~1` and so on once newer versions have taken it."""
    manifest: Manifest
    content: Parcel | Catalogue = field(compare=False)
    """A stored snapshot, or a catalogue that was read from a path and is not kept."""

    @property
    def label(self) -> str:
        return self.manifest.label

    @property
    def series(self) -> str:
        return self.manifest.series

    @property
    def date(self) -> datetime:
        return self.manifest.date

    @property
    def snapshot(self) -> str:
        return self.manifest.snapshot

    def table_names(self) -> list[str]:
        """The snapshot's tables, or an AuditError that says why it cannot be read."""
        if not isinstance(self.content, Parcel):
            return list(self.content.tables)
        try:
            return list(self.content.verified()["tables"])
        except DamagedError as error:
            pull = "dvc pull --force" if self.content.folder.exists() else "dvc pull"
            raise DamagedError(
                f'the snapshot of {self.game} version "{self.name}" cannot be read: {error}. '
                f"Run `{pull}` (`dvc checkout` if there is no remote), or import it again"
            ) from None

    def problem(self) -> str | None:
        try:
            self.table_names()
        except AuditError as error:
            return str(error)
        return None

    def table(self, name: str) -> pl.DataFrame:
        """One table of a snapshot that is known to be whole."""
        return self.content.read(name) if isinstance(self.content, Parcel) else self.content[name]

    def catalogue(self) -> Catalogue:
        from catalog.catalogue import Catalogue

        tables = {name: self.table(name) for name in self.table_names()}
        return Catalogue(self.game, self.manifest.formula, tables)


def write_snapshot(folder: Path, catalogue: Catalogue, *, durable: bool = True) -> Contents:
    parcel = Parcel(folder / catalogue.snapshot)
    parcel.write(catalogue.tables, durable=durable, game=catalogue.game, formula=catalogue.formula)
    return Contents.of(catalogue)


def checked_label(label: str, kind: str = "label") -> str:
    label = label.strip()
    if not 0 < len(label) <= MAX_LABEL or not label.isprintable() or re.search(r"~\d+$", label):
        raise AuditError(
            f"{label[: MAX_LABEL + 1]!r} cannot be a {kind}; "
            f"write 1 to {MAX_LABEL} printable characters that do not end like ~1"
        )
    return label


def write_manifest(folder: Path, manifest: Manifest) -> None:
    """Each has a file of its own, so that imports made on two branches merge."""
    content = msgspec.json.format(msgspec.json.encode(manifest)) + b"\n"
    write_file(folder / f"{file_stem(manifest.label)}-{fingerprint(content)[:8]}.json", content)


def read_manifests(folder: Path) -> list[Manifest]:
    """In the order of their import."""
    manifests = []
    for file in sorted(folder.glob("[!.]*.json")):
        try:
            fields = json.loads(file.read_bytes())
            if fields["format"] > FORMAT:
                raise newer_format(file, fields["format"])
            manifests.append(msgspec.convert(fields, Manifest))
        except (ValueError, LookupError, TypeError, msgspec.ValidationError) as error:
            mend = "restore it from git, or remove it"
            raise AuditError(f"{file} is not a version's manifest ({error}); {mend}") from None
    return sorted(manifests, key=lambda manifest: manifest.imported)
