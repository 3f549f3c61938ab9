"""The workflow of docs/versions.md and the project's own pipeline, with real git and DVC."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[1]


def dvc(*arguments):
    command = [sys.executable, "-m", "dvc", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def project(repository, monkeypatch, tmp_path):
    monkeypatch.delenv("AUDIT_WORKSPACE")
    monkeypatch.setenv("DVC_SITE_CACHE_DIR", str(tmp_path / "site-cache"))
    monkeypatch.chdir(repository.path)
    return repository


def test_a_clone_gets_the_same_diff(audit, skirmish, project, tmp_path, monkeypatch):
    audit("import", "skirmish", skirmish.write("Red,A,15,5,1"), "--workspace", ".")
    audit("init")  # It tracks what was there before it, too.
    skirmish.add("v2", "Red,A,20,5,2")
    dvc("remote", "add", "--default", "shared", tmp_path / "remote")
    project.commit({})
    assert "parquet" not in project.git("ls-files")
    dvc("push")
    expected = audit.json("diff", "skirmish")
    project.git("clone", project.path, tmp_path / "clone")
    monkeypatch.chdir(tmp_path / "clone")
    assert "dvc pull" in audit("diff", "skirmish", status=2).stderr
    dvc("pull")
    assert audit.json("diff", "skirmish") == expected
    assert expected[0]["causes"] == ["points", "stats"]


def test_branches_merge_and_a_version_returns_with_its_branch(audit, skirmish, project):
    def versions():
        return skirmish.sql("select version from units order by 1")

    audit("init")
    project.commit({})
    for branch, points in (("left", 20), ("right", 25)):
        project.git("switch", "--create", branch, "main")
        dvc("checkout")
        skirmish.add("shared", "Red,A,15,5,1")
        skirmish.add(branch, f"Red,A,{points},5,1")
        audit("accept", "skirmish", "A", "--reason", branch)
        project.commit({})
    assert versions() == [("right",), ("shared",)]
    project.git("merge", "--no-edit", "left")
    dvc("checkout")
    assert versions() == [("left",), ("right",), ("shared",)]
    audit("run", "skirmish", "--version", "left", "--check")
    assert not project.git("status", "--short")


def test_a_copied_catalogue_is_edited_reproduced_and_compared(audit, project):
    audit("init", "--copy", "epic")
    dvc("repro")
    project.commit({})
    cards = Path("catalogues/my-sm2/cards.csv")
    cards.write_bytes(cards.read_bytes().replace(b",650,", b",850,"))
    dvc("repro")
    (moved,) = json.loads(dvc("metrics", "diff", "--json")).values()
    assert moved["flagged"]["diff"] == -1
    (row,) = audit.json("diff", "epic", "--status", "resolved")
    assert row["changes"] == ["points 650 -> 850"]
    audit("init", "--copy", "epic")
    assert b",650," not in cards.read_bytes()


def test_a_workspace_with_no_copy_has_a_pipeline_too(audit, project):
    audit("init", "lists")
    stages = yaml.safe_load(Path("lists/dvc.yaml").read_text())["stages"]
    assert set(stages) == {"epic-sm2", "heroscape-official"}
    assert "analytics = false" in Path("lists/.dvc/config").read_text()


def test_one_edited_stat_reruns_only_its_stages(project, monkeypatch):
    for name in ("schemas", "catalog", "audits", "cli", "results"):
        shutil.copytree(ROOT / name, name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("dvc.yaml", ".dvcignore", ".gitignore"):
        shutil.copy(ROOT / name, name)
    for report in ("epic", "heroscape"):
        Path(f"results/{report}.html").touch()
    monkeypatch.setenv("PYTHONPATH", str(project.path))
    dvc("init")
    dvc("commit", "--force")
    project.commit({})
    models = Path("catalog/data/epic/sm2/models.csv")
    models.write_text(models.read_text("utf-8").replace(",10cm,", ",15cm,", 1), "utf-8")
    assert set(json.loads(dvc("status", "--json"))) == {"epic@sm2", "report@epic"}
    dvc("repro", "epic@sm2")
    moved = json.loads(dvc("metrics", "diff", "--json"))
    assert moved["results/epic-sm2/metrics.json"]["computed_total"]["diff"] > 0
    assert not any(change for path, change in moved.items() if "sm2" not in path)


def test_every_stage_depends_on_all_the_code_that_reads_its_sheets():
    shared = {f"catalog/{path.name}" for path in (ROOT / "catalog").glob("[!_]*.py")}
    needed = shared - {"catalog/parallel.py"} | {"schemas", "audits", "cli"}
    for stage in yaml.safe_load((ROOT / "dvc.yaml").read_text())["stages"].values():
        assert needed <= set(stage["do"]["deps"])
