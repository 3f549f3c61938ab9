"""What an earlier release stored still opens, whole. The fixtures are never regenerated."""

import shutil
from pathlib import Path

import pytest

FIXTURES = Path(__file__).parent / "fixtures"


@pytest.fixture
def format_1(workspace):
    shutil.copytree(FIXTURES / "format-1", workspace)


def test_format_1_keeps_its_versions_findings_and_acceptances(audit, format_1):
    query = "select game, version, count(*) as units from units where version like 'first%'"
    assert [
        tuple(row.values()) for row in audit.json("sql", f"{query} group by all order by all")
    ] == [
        ("epic", "first", 4),
        ("epic", "first~1", 4),
        ("heroscape", "first", 5),
        ("wh40k", "first", 3),
    ]
    worst = audit.json("run", "epic")[0]
    assert (worst["published"], worst["computed"]) == (900, 414)
    assert worst["accepted"] == "Priced for a campaign"
    assert ["points 450 -> 900"] in [row["changes"] for row in audit.json("diff", "epic")]


@pytest.mark.parametrize("game", ["epic", "heroscape", "wh40k"])
def test_format_1_is_priced_and_loses_nothing_in_an_export(audit, format_1, game, tmp_path):
    assert all(row["computed"] > 0 for row in audit.json("run", game))
    audit("export", game, "--to", tmp_path / "out")
    (again,) = audit.json("import", game, tmp_path / "out", "--label", "first")
    assert again["result"] == "unchanged"
