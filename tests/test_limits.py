"""Input past a limit is refused in a real process, under a cap on memory and processor time."""

import subprocess
import sys
import zipfile

import pytest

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


@pytest.mark.parametrize(("attacks", "models"), [("9999D6", 1), (1, 10**9)])
def test_a_roll_past_the_limit_is_not_rolled(attacks, models):
    stats = ["--skill=3", "--strength=4", "--toughness=4", "--save=3", "--wounds=1"]
    message = refusal("dice", "--attacks", attacks, "--models", models, *stats)
    assert ("1 to 100 dice" if models == 1 else "limit of 500 models") in message
