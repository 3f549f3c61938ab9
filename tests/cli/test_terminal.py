import os
import subprocess
import sys

import pytest
import typer

from cli.main import build_app

COMMANDS = typer.main.get_command(build_app()).commands


def shell(command, **environment):
    return subprocess.run(
        command, shell=True, env=os.environ | environment, capture_output=True, text=True
    )


def on_a_terminal(*arguments, **environment):
    pty = pytest.importorskip("pty", reason="needs a POSIX terminal")
    reader, writer = pty.openpty()
    plain = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
    environment = plain | {"TERM": "xterm"} | environment
    with subprocess.Popen(["audit", *arguments], stdout=writer, env=environment):
        return os.read(reader, 4096).decode()


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_help_with_an_example(audit, name):
    assert f"audit {name}" in audit(name, "--help").stdout.partition("Usage:")[2].split("\n", 1)[1]


@pytest.mark.parametrize(
    "command",
    [
        "run epic",
        "run heroscape",
        "explain heroscape Braxas",
        "diff epic sm2 gold",
        "history heroscape Grimnak",
        "versions",
        "sql",
        "fit heroscape",
    ],
)
def test_output_fits_80_columns_with_nothing_cut_off(audit, command, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    printed = audit(*command.split()).stdout
    assert max(map(len, printed.splitlines())) <= 80
    assert "\u2026" not in printed


def test_a_long_table_says_how_to_see_the_rest(audit):
    assert "more; add --all." in audit("run", "heroscape").stdout
    assert len(audit("run", "heroscape", "--all").stdout.splitlines()) > 333


def test_a_wide_answer_is_still_readable_in_a_narrow_terminal(audit, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    printed = audit("sql", "from mispriced where unit = 'Wind Rider Host'").stdout
    assert all(word in printed for word in ("Wind Rider Host", "delta_pct", "underpriced"))


def test_an_empty_result_says_why(audit):
    assert "audit import wh40k" in audit("run", "wh40k", status=2).stderr
    assert "No row matches" in audit("sql", "from units where false").stderr
    assert "did you mean epic?" in audit("run", "epik", status=2).stderr


def test_a_closed_pipe_is_quiet_and_keeps_the_exit_status():
    done = shell("(audit run heroscape --format json --check; echo $? >&2) | head -n 1")
    assert (done.stdout, done.stderr.splitlines()[-1]) == ("[\n", "1")
    assert "pipe" not in done.stderr.lower()


def test_colour_is_for_terminals_that_want_it():
    assert "\x1b[" in on_a_terminal("versions")
    assert "\x1b[3" not in on_a_terminal("run", "epic", NO_COLOR="1")
    assert "\x1b[" not in shell("audit run epic").stdout


def test_the_release_is_named_and_the_shell_completes(audit):
    assert audit("--version").stdout.startswith("points-audit 0.")
    asking = {"_AUDIT_COMPLETE": "complete_bash", "COMP_WORDS": "audit run he", "COMP_CWORD": "2"}
    assert shell("audit", **asking).stdout.split() == ["heroscape"]


def test_help_loads_no_data_library():
    heavy = "{'duckdb', 'numpy', 'pandera', 'polars'}"
    probe = f"import sys, cli.main; cli.main.build_app(); print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", probe], text=True) == "set()\n"
