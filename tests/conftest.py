import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", max_examples=40, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The reference data beside the checkout. CI has it; a user may not."""
    if not SHARED.is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs the data in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def checkout(shared, tmp_path_factory):
    """checkout("netepic", "v12") is a folder with that revision of a bundle."""
    folders = {}

    def clone(bundle, tag):
        if (bundle, tag) not in folders:
            folder = folders[bundle, tag] = tmp_path_factory.mktemp(bundle) / bundle
            source = shared / "data" / f"{bundle}.bundle"
            command = ["git", "clone", "--quiet", "--branch", tag, source, folder]
            subprocess.run(command, check=True, capture_output=True)
        return folders[bundle, tag]

    return clone


@pytest.fixture(autouse=True)
def workspace(tmp_path, monkeypatch):
    """Every test has an empty workspace of its own."""
    monkeypatch.setenv("AUDIT_WORKSPACE", str(tmp_path / "workspace"))
    monkeypatch.setenv("DVC_NO_ANALYTICS", "1")
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("COLUMNS", "200")
    return tmp_path / "workspace"


class Audit:
    """The `audit` command, run in this process."""

    def __call__(self, *arguments, status=0):
        from typer.testing import CliRunner

        from cli.main import build_app

        result = CliRunner().invoke(build_app(), list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    def json(self, *arguments, status=0):
        return json.loads(self(*arguments, "--format", "json", status=status).stdout)


@pytest.fixture
def audit():
    return Audit()


class Skirmish:
    """Lists of the tests' own game, where a fighter costs its move plus ten times its attack."""

    HEADER = "faction,name,points,move,attack,trick,id"

    def __init__(self, folder, audit):
        self.path = folder / "list.csv"
        self.audit = audit

    def write(self, *rows):
        self.path.write_text("\n".join([self.HEADER, *rows, ""]), "utf-8")
        return self.path

    def add(self, label, *rows):
        return self.audit.json("import", "skirmish", self.write(*rows), "--label", label)[0]

    def sql(self, query):
        return [tuple(row.values()) for row in self.audit.json("sql", query)]


@pytest.fixture
def skirmish(tmp_path, monkeypatch, audit):
    """The only game, so that queries need not load the others."""
    from audits.registry import GAMES

    real = dict(GAMES)
    GAMES.clear()
    GAMES["skirmish"] = "tests.skirmish.game"
    yield Skirmish(tmp_path, audit)
    GAMES.clear()
    GAMES.update(real)


class Repository:
    """A real git repository, with commits made on the dates given."""

    def __init__(self, path):
        self.path = path
        path.mkdir(parents=True, exist_ok=True)
        self.git("init", "--initial-branch", "main")

    def git(self, *arguments, date="2020-01-01"):
        dates = {f"GIT_{role}_DATE": f"{date}T12:00:00Z" for role in ("AUTHOR", "COMMITTER")}
        done = subprocess.run(
            ["git", *map(str, arguments)],
            cwd=self.path,
            env=os.environ | dates,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout.strip()

    def commit(self, files, date="2020-01-01", tag=None):
        for name, text in files.items():
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            (self.path / name).write_text(text, "utf-8")
        self.git("add", "--all")
        self.git("commit", "--message", "Change", date=date)
        if tag:
            self.git("tag", "--annotate", "--message", tag, tag)
        return self.git("rev-parse", "HEAD")


@pytest.fixture
def repository(tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "Test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.com")
    return Repository(tmp_path / "army")
