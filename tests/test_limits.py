"""Input past a limit is refused in a real process, under a cap on memory and processor time."""

import subprocess
import sys
import zipfile

import pytest
import xlsxwriter

CAPPED = """
import resource
resource.setrlimit(resource.RLIMIT_DATA, (1500 * 2**20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (15, 15))
from cli.main import main
main()
"""
HEADER = "faction,card,points,model,count,type,move,save,caf,morale,weapons\n"
ENTITIES = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
FILES = {
    "entities.cat": f'<!DOCTYPE c [<!ENTITY e0 "x">{ENTITIES}]><catalogue name="&e9;"/>',
    "nested.json": '{"catalogue": ' + '{"a": ' * 50_000 + "1" + "}" * 50_001,
    "dice.csv": HEADER + "A,B,5,C,1,vehicle,99999999D6cm,4+,0,2+,",
    "models.csv": HEADER + "A,B,5,C,999999999,vehicle,25cm,4+,0,2+,",
    "rows.csv": HEADER + "a,b,c,d,e,f,g,h,i,j,k\n" * 500_001,
    "faults.csv": HEADER + "a,b,c,d,e,f,g,h,i,j,k\n" * 100_000,
    "cells.csv": HEADER + "," * 21_000_000,
}
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits")


def refusal(*arguments):
    command = [sys.executable, "-c", CAPPED, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, "Traceback" in done.stderr) == (2, False), done.stderr
    return done.stderr


@pytest.mark.parametrize("name", FILES)
def test_a_file_past_a_limit_is_named(tmp_path, name):
    (tmp_path / name).write_text(FILES[name])
    assert name in refusal("import", "epic", tmp_path / name)


@pytest.mark.parametrize("name", ["army.zip", "army.catz", "army.xlsx"])
def test_an_archive_that_expands_past_the_limit_is_not_expanded(tmp_path, name):
    archive = zipfile.ZipFile(tmp_path / name, "w", zipfile.ZIP_DEFLATED, compresslevel=1)
    with archive, archive.open("army.cat", "w") as member:
        for _ in range(501 if name == "army.xlsx" else 101):
            member.write(bytes(2**20))
    assert "limit" in refusal("import", "epic", tmp_path / name)


def test_a_workbook_that_repeats_one_long_text_is_not_loaded(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "army.xlsx") as book:
        book.add_worksheet().write_column(0, 0, ["x" * 29_000] * 60_000)
    assert "expands past the limit" in refusal("price", "epic", tmp_path / "army.xlsx")


def test_a_stray_cell_in_the_far_corner_is_named_as_the_cause(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "army.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "faction")
        sheet.write("CQ1048576", "oops")
    assert "row 1,048,576 and column 95" in refusal("price", "epic", tmp_path / "army.xlsx")


@pytest.mark.parametrize(("rows", "message"), [(400_000, "expands past"), (10**6, "stray cell")])
def test_an_ods_file_that_repeats_a_cell_is_not_loaded(tmp_path, rows, message):
    with zipfile.ZipFile(tmp_path / "army.ods", "w") as book:
        book.writestr(
            "content.xml",
            f'<table:table><table:table-row table:number-rows-repeated="{rows}">'
            '<table:table-cell table:number-columns-repeated="12" office:value-type="string">'
            f"<text:p>{'x' * 1000}</text:p></table:table-cell></table:table-row></table:table>",
        )
    assert message in refusal("price", "epic", tmp_path / "army.ods")


@pytest.mark.parametrize(("attacks", "models"), [("9999D6", 1), (1, 10**9)])
def test_a_roll_past_the_limit_is_not_rolled(attacks, models):
    stats = ["--skill=3", "--strength=4", "--toughness=4", "--save=3", "--wounds=1"]
    message = refusal("dice", "--attacks", attacks, "--models", models, *stats)
    assert ("1 to 100 dice" if models == 1 else "limit of 500 models") in message
