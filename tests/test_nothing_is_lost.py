"""Real processes: killed at each of their writes, starved of disk, and run two at once."""

import itertools
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
DRIVER = """
import os, resource, sys
from audits.registry import GAMES
from catalog.store import loading
from cli.main import main

GAMES["skirmish"] = "tests.skirmish.game"
fault, limit = sys.argv.pop(1), int(sys.argv.pop(1))
writes = iter(range(limit))
def write():
    if next(writes, None) is None:
        os._exit(137)
if fault == "kill":
    sys.addaudithook(lambda event, _: event == "os.rename" and write())
    replace = loading._replace
    halts = ("units", "findings")
    loading._replace = lambda *given: (replace(*given), given[3] in halts and write())
elif fault == "disk":
    resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
main()
"""
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX resource limits")


def start(fault, limit, *arguments):
    command = [sys.executable, "-B", "-c", DRIVER, fault, *map(str, (limit, *arguments))]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, cwd=ROOT, text=True, **pipes)


@pytest.fixture(params=["import", "history", "run"])
def task(request, skirmish, repository, workspace):
    """A command, what it should lead to, and a workspace that already has a version."""
    skirmish.add("old", "Red,A,5,5,1")
    for points in (10, 20):
        repository.commit({"list.csv": f"{skirmish.HEADER}\nRed,A,{points},5,1"}, tag=f"v{points}")
    saved = shutil.copytree(workspace, workspace.with_name("saved"))
    command, prices = {
        "import": (["import", "skirmish", skirmish.write("Red,A,20,5,1")], [5, 20]),
        "history": (["import", "skirmish", repository.path, "--history", "tags"], [5, 10, 20]),
        "run": (["run", "skirmish"], [5]),
    }[request.param]

    def recovers():
        assert skirmish.sql("select published from findings where version = 'old'") == [(5,)]
        assert all(not row["problem"] for row in skirmish.audit.json("versions"))
        skirmish.audit(*command)
        assert skirmish.sql("select published from units order by 1") == [(n,) for n in prices]
        shutil.rmtree(workspace)
        shutil.copytree(saved, workspace)

    return command, recovers


def test_a_command_killed_at_any_write_loses_nothing(task):
    command, recovers = task
    for writes in itertools.count():
        process = start("kill", writes, *command)
        process.communicate()
        recovers()
        if process.returncode != 137:
            break
    assert (process.returncode, writes >= 3) == (0, True)


def test_a_full_disk_is_reported_and_loses_nothing(task):
    command, recovers = task
    statuses = []
    for limit in (0, 1000, 3000, 8000):
        process = start("disk", limit, *command)
        _, errors = process.communicate()
        statuses.append(process.returncode)
        assert "Traceback" not in errors
        assert process.returncode == 0 or (process.returncode, "too large" in errors) == (2, True)
        recovers()
    assert statuses[:2] == [2, 2]


def test_commands_started_at_once_all_finish(skirmish, tmp_path):
    commands = [["run", "epic"], ["run", "epic"], ["sql", "from versions"]]
    for points in (5, 10, 15):
        sheet = shutil.copy(skirmish.write(f"Red,A,{points},5,1"), tmp_path / f"{points}.csv")
        commands.append(["import", "skirmish", sheet, "--label", "x"])
    processes = [start("none", 0, *command) for command in commands]
    errors = [process.communicate()[1] for process in processes]
    assert [process.returncode for process in processes] == [0] * 6, errors
    assert skirmish.sql("select version from skirmish.units order by 1") == [
        ("x",),
        ("x~1",),
        ("x~2",),
    ]
