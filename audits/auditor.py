"""One game in one workspace: its versions, its formulas, and audits on demand."""

import logging
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from audits.formula import Formula, load_formula
from audits.registry import GAMES, formula_folder, game_name, load_game, load_importer
from audits.runs import Runs, auditing_code
from catalog.store.fingerprints import reading_code
from catalog.store.parcels import Parcel
from catalog.store.shelf import Shelf
from catalog.store.versions import Version
from catalog.store.workspace import Workspace
from schemas.errors import AuditError
from schemas.names import unknown

if TYPE_CHECKING:
    import polars as pl

    from audits.facts import Layout
    from audits.findings import Audit
    from audits.game import Game
    from catalog.catalogue import Catalogue

log = logging.getLogger("audit")


class Auditor:
    def __init__(self, game: str, workspace: Workspace) -> None:
        self.name = game_name(game)
        self.workspace = workspace
        self._module = GAMES[self.name]
        self.shelf = Shelf(self.name, workspace, partial(load_importer, self._module))
        self.runs = Runs(self.name, workspace)
        self._formulas: dict[str, Formula] = {}
        self._catalogues: dict[str, Catalogue] = {}

    @property
    def game(self) -> Game:
        return load_game(self.name)

    def version(self, spec: str | None = None) -> Version:
        """By label, `label~1` or id prefix; or a path, which is read and not stored."""
        if not spec:
            return self.shelf.default()
        if found := self.shelf.find(spec):
            return found
        if not Path(spec).expanduser().exists():
            if not self.shelf.versions:
                self.shelf.default()
            raise unknown(f"{self.name} version", spec, (each.name for each in self.shelf.versions))
        from catalog.sources.imports import read_unstored

        return read_unstored(self.shelf, spec)

    def kept_version(self, spec: str | None) -> Version:
        """As `version`, but a path is imported, and again whenever it is named after an edit."""
        if not spec or not Path(spec).expanduser().exists():
            return self.version(spec)
        from catalog.sources.imports import Request, import_versions
        from catalog.sources.source import Source

        found = self.shelf.find(spec)
        if found and found.manifest.source != Source(spec, self.workspace).shown:
            return found
        (outcome,) = import_versions(self.shelf, Request(spec, found.label if found else None))
        assert outcome.version
        if outcome.added:
            log.info("Stored %s as the version %s.", spec, outcome.version.name)
        return outcome.version

    def series(self, version: Version) -> list[Version]:
        """The versions of its series that can be read, oldest first."""
        if not isinstance(version.content, Parcel):
            return [version]
        return self.readable(self.shelf.series(version.series))

    def readable(self, versions: Sequence[Version]) -> list[Version]:
        problems = [version.problem() for version in versions]
        if found := list(filter(None, problems)):
            others = f", and {len(found) - 1} more that `audit versions` lists" * (len(found) > 1)
            log.warning("Left out: %s%s.", found[0], others)
        return [each for each, problem in zip(versions, problems, strict=True) if not problem]

    def catalogue(self, version: Version) -> Catalogue:
        if version.snapshot not in self._catalogues:
            self._catalogues[version.snapshot] = version.catalogue()
        return self._catalogues[version.snapshot]

    def layouts(self) -> list[Layout]:
        """The tables' shapes, remembered so that a diff need not load the game and pandera."""
        from audits.facts import Layout, layouts

        topic = f"{self.name}-layouts-{reading_code()}"
        if noted := self.workspace.recall(topic):
            return msgspec.convert(noted, list[Layout])
        found = layouts(self.game.importer.tables)
        self.workspace.remember(topic, msgspec.to_builtins(found))
        return found

    def formula(self, name: str | None, version: Version) -> Formula:
        """By name or path, else the version's default."""
        name = name or version.manifest.formula
        if name not in self._formulas:
            self._formulas[name] = load_formula(name, formula_folder(self.name))
        return self._formulas[name]

    def audit(self, version: Version, formula: Formula) -> Audit:
        """The stored run, computed first if it is missing."""
        from audits.findings import Audit

        if not isinstance(version.content, Parcel):
            return Audit(version, formula, *self._compute(version, formula))
        parcel = self.stored(version, formula)
        return Audit(version, formula, parcel.read("findings"), parcel.read("cost_terms"))

    def stored(self, version: Version, formula: Formula) -> Parcel:
        version.table_names()
        parcel = self.runs.parcel(version.snapshot, formula)
        if not parcel.is_whole():
            findings, terms = self._compute(version, formula)
            parcel.write(
                {"findings": findings, "cost_terms": terms},
                durable=False,
                snapshot=version.snapshot,
                formula=formula.name,
                spec=self.spec(formula),
                digest=formula.digest,
                code=auditing_code(),
            )
            self.layouts()
        self.runs.drop_rivals(parcel)
        return parcel

    def prepare(self, wanted: Sequence[tuple[Version, Formula]]) -> None:
        """Compute those of many audits that are missing, on every core."""
        missing = {
            parcel: (version, formula)
            for version, formula in wanted
            if isinstance(version.content, Parcel)
            and not (parcel := self.runs.parcel(version.snapshot, formula)).is_whole()
        }
        if not missing:
            return
        from catalog.parallel import WORTH_A_POOL, in_parallel

        work = partial(_store, self.name, self._module, self.workspace)
        for number, name in enumerate(in_parallel(work, list(missing.values())), 1):
            if len(missing) >= WORTH_A_POOL:
                log.info("[%d/%d] audited %s", number, len(missing), name)

    def audits(self, versions: Sequence[Version], formula: Formula) -> list[Audit]:
        self.prepare([(version, formula) for version in versions])
        return [self.audit(version, formula) for version in versions]

    def audit_all(self, formula: str | None) -> list[Audit]:
        """Every version, series by series, under the formula named or else its own."""
        names = dict.fromkeys(version.series for version in self.shelf.versions)
        versions = self.readable([each for name in names for each in self.shelf.dated(name)])
        wanted = [(version, self.formula(formula, version)) for version in versions]
        self.prepare(wanted)
        return [self.audit(*job) for job in wanted]

    def spec(self, formula: Formula) -> str:
        """What names the formula from any folder."""
        built_in = formula.path is None or formula.path.parent == formula_folder(self.name)
        return formula.name if built_in else str(formula.path)

    def side(self, spec: str | None) -> tuple[Version, str | None]:
        """The version of `VERSION` or `VERSION@FORMULA`, and the formula if one is named."""
        if not spec or "@" not in spec or self.shelf.find(spec) or Path(spec).exists():
            return self.version(spec), None
        version, _, formula = spec.rpartition("@")
        if not formula:
            raise AuditError(f'"{spec}" has no formula after its @')
        return self.version(version), formula

    def _compute(self, version: Version, formula: Formula) -> tuple[pl.DataFrame, pl.DataFrame]:
        from audits.findings import cost, judge

        catalogue = self.catalogue(version)
        return judge(catalogue["units"], cost(self.game, catalogue, formula), formula)


def _store(game: str, module: str, workspace: Workspace, job: tuple[Version, Formula]) -> str:
    GAMES[game] = module  # A worker process knows nothing of games registered at run time.
    Auditor(game, workspace).stored(*job)
    return job[0].name
