"""The manual is run: `sh` and `sql` blocks for real, and `console` blocks as far as they can be."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
import typer

from cli.main import build_app
from docs.generate import pages

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page):
    found = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)
    return [(kind, re.sub(r"\\\n", "", text)) for kind, text in found]


def arguments(line):
    words = shlex.split(line.removeprefix("$ "), comments=True)
    return words[1 : next((n for n, word in enumerate(words) if word in "|>"), None)]


def runnable(page):
    return [
        (kind, line)
        for kind, text in blocks(page)
        for line in {"sh": text.splitlines(), "sql": [text]}.get(kind, [])
        if kind == "sql" or line.startswith(("audit ", "cd "))
    ]


@pytest.mark.parametrize("page", [*filter(runnable, PAGES)], ids=lambda page: page.name)
def test_the_commands_and_queries_run(audit, page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "docs" / "sheets", tmp_path / "docs" / "sheets")
    monkeypatch.chdir(tmp_path)
    for kind, line in runnable(page):
        if kind == "sql":
            assert audit("sql", line).stdout
        elif line.startswith("cd "):
            monkeypatch.chdir(line.removeprefix("cd "))
            monkeypatch.delenv("AUDIT_WORKSPACE", raising=False)
        else:
            assert audit(*arguments(line), status=int("# exits 1" in line)).output


def test_the_commands_that_need_other_data_are_well_formed():
    commands = typer.main.get_command(build_app()).commands
    lines = [line for page in PAGES for _, text in blocks(page) for line in text.splitlines()]
    shown = [arguments(line) for line in lines if line.startswith("$ audit ")]
    assert {name for name, *_ in shown} == set(commands)
    for name, *rest in shown:
        commands[name].make_context(name, rest)


def test_the_output_in_the_readme_is_real(audit):
    shown = [text.splitlines() for kind, text in blocks(ROOT / "README.md") if kind == "console"]
    assert shown
    for command, *lines in shown:
        printed = [line.split() for line in audit(*arguments(command)).stdout.splitlines()]
        assert [line for line in lines if line != "..." and line.split() not in printed] == []


def test_the_generated_pages_are_current():
    for name, text in pages().items():
        assert (ROOT / "docs" / name).read_text("utf-8") == text, "run docs/generate.py"


@each_page
def test_each_page_is_listed_and_its_links_lead_somewhere(page):
    assert page == PAGES[0] or f"(docs/{page.name})" in PAGES[0].read_text("utf-8")
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
