"""Audits that have been computed, kept by snapshot, formula and code so that none is stale."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from audits.formula import Formula, load_formula
from audits.registry import formula_folder
from catalog.store.fingerprints import code_fingerprint, fingerprint, reading_code
from catalog.store.loading import StoredRun
from catalog.store.parcels import Parcel
from catalog.store.workspace import Workspace
from schemas.errors import AuditError


def auditing_code() -> str:
    return fingerprint(reading_code(), code_fingerprint("audits"))


@dataclass(frozen=True)
class Run(StoredRun):
    spec: str
    """The formula as `--formula` takes it."""
    current: bool


@dataclass(frozen=True)
class Runs:
    game: str
    workspace: Workspace

    def parcel(self, snapshot: str, formula: Formula) -> Parcel:
        slot, key = (
            fingerprint(snapshot, formula.name),
            fingerprint(formula.digest, auditing_code()),
        )
        return Parcel(self.workspace.local("runs", self.game, f"{slot}-{key}"))

    def drop_rivals(self, parcel: Parcel) -> None:
        """There is one run for each snapshot and formula name."""
        slot = parcel.folder.name.partition("-")[0]
        for folder in parcel.folder.parent.glob(f"{slot}-*"):
            if folder != parcel.folder:
                Parcel(folder).remove()

    def _digest(self, spec: str) -> str | None:
        """Of the formula as it is now. None if its file has gone, and then its runs stand."""
        try:
            return load_formula(spec, formula_folder(self.game)).digest
        except AuditError:
            return "broken" if Path(spec).exists() else None

    def __iter__(self) -> Iterator[Run]:
        digests: dict[str, str | None] = {}
        for folder in sorted(self.workspace.local("runs", self.game).glob("[!.]*")):
            try:
                label = Parcel(folder).verified()
            except AuditError:
                continue
            if (spec := label["spec"]) not in digests:
                digests[spec] = self._digest(spec)
            current = label["code"] == auditing_code() and digests[spec] in (label["digest"], None)
            yield Run(label["snapshot"], label["formula"], Parcel(folder), label["spec"], current)
