import json
import os
import subprocess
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
    return tmp_path / "workspace"


class Audit:
    """The `audit` command, run in this process."""

    def __call__(self, *arguments, status=0):
        from typer.testing import CliRunner

        from cli.main import app

        result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    def json(self, *arguments, status=0):
        return json.loads(self(*arguments, "--format", "json", status=status).stdout)


@pytest.fixture
def audit():
    return Audit()
