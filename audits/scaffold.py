"""A new workspace under git and DVC."""

from collections.abc import Sequence
from pathlib import Path

import pygit2
import yaml

from audits.auditor import Auditor
from audits.registry import GAMES
from catalog.sheets.writer import write_sheets
from catalog.store.atomic import write_file
from catalog.store.built_in import built_ins
from catalog.store.tracking import dvc, track_snapshots
from catalog.store.workspace import MARKER, Workspace
from schemas.names import unknown

_LINES = {
    MARKER: ["Commands run in this folder, or below it, keep their versions here."],
    # A rule that covers every snapshot keeps DVC from adding a line for each, which would conflict.
    # Without the `?`, DVC takes it to cover the folder with the pointers as well.
    ".gitignore": ["/.audit/", "/audit.duckdb*", ".*.part", "/snapshots/*/?*/"],
    # DVC hashes bytes, so line endings must not be converted.
    ".gitattributes": ["/catalogues/** -text", "/results/** -text"],
}
_SCRATCH = ".audit/pipeline"


def copyable() -> dict[str, tuple[str, str]]:
    """The game and label of each built-in catalogue, by the names that `--copy` takes."""
    found = [each for game in GAMES for each in built_ins(game)]
    names = {each.game: (each.game, each.label) for each in found if each.default}
    return names | {f"{each.game}/{each.label}": (each.game, each.label) for each in found}


def init_workspace(folder: Path, copies: Sequence[str]) -> list[Path]:
    """Add whatever is missing, and change nothing that is there. Gives the copies' folders."""
    known = copyable()
    for name in copies:
        if name.lower() not in known:
            raise unknown("built-in catalogue", name, known)
    root = Workspace.find(folder).root
    root.mkdir(parents=True, exist_ok=True)
    if not pygit2.discover_repository(root):
        pygit2.init_repository(root, initial_head="main")
    for name, lines in _LINES.items():
        text = (root / name).read_bytes() if (root / name).exists() else b""
        missing = [line.encode() for line in lines if line.encode() not in text.splitlines()]
        if missing:
            write_file(root / name, b"\n".join([*text.splitlines(), *missing, b""]))
    if not (root / ".dvc").is_dir():
        dvc(root, "init", *([] if (root / ".git").exists() else ["--subdir"]))
        for setting in ("core.analytics", "core.check_update"):
            dvc(root, "config", setting, "false")
    for game in GAMES:
        track_snapshots(Workspace(root), game)
    stages = dict(_copy(root, *known[name.lower()]) for name in copies)
    _add_stages(root / "dvc.yaml", stages)
    return [root / "catalogues" / name for name in stages]


def _copy(root: Path, game: str, label: str) -> tuple[str, dict[str, object]]:
    from catalog.sources.imports import Request, import_versions

    source, name = Auditor(game, Workspace(root / _SCRATCH)), f"my-{label}"
    version = source.version(label)
    if not (folder := root / "catalogues" / name).exists():
        write_sheets(folder, source.game.importer.sheets(source.catalogue(version)))
    import_versions(Auditor(game, Workspace(root)).shelf, Request(str(folder)))
    path = f"catalogues/{name}"
    options = f"--version {path} --formula {version.manifest.formula} --workspace ."
    return name, {"deps": [path], **_stage(game, name, options)}


def _stage(game: str, name: str, options: str) -> dict[str, object]:
    results, in_git = f"results/{name}", {"cache": False}
    plot = {**in_git, "x": "published", "y": "computed", "template": "scatter"}
    return {
        "cmd": f"audit run {game} {options} --results {results}",
        "outs": [{f"{results}/findings.csv": dict(in_git)}],
        "metrics": [{f"{results}/metrics.json": dict(in_git)}],
        "plots": [{f"{results}/plot.csv": plot}],
    }


def _add_stages(file: Path, stages: dict[str, dict[str, object]]) -> None:
    """With nothing copied, a new pipeline audits the built-in catalogues as an example."""
    pipeline = (yaml.safe_load(file.read_bytes()) if file.exists() else None) or {}
    if not stages and not pipeline:
        for game, label in (copyable()[game] for game in GAMES if game in copyable()):
            version = Auditor(game, Workspace(file.parent / _SCRATCH)).version(label)
            options = (
                f"--version {label} --formula {version.manifest.formula} --workspace {_SCRATCH}"
            )
            stages = stages | {f"{game}-{label}": _stage(game, f"{game}-{label}", options)}
    if stages.keys() - pipeline.get("stages", {}).keys():
        pipeline["stages"] = stages | pipeline.get("stages", {})
        write_file(file, yaml.safe_dump(pipeline, sort_keys=False, width=200).encode())
