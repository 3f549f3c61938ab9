import pytest

HEADER = "name,type,life,figures,move,range,attack,defense,points\n"


@pytest.fixture
def imported(audit, tmp_path):
    """imported(label, name=(life, points)) adds a version of heroes who differ only in life."""

    def add(label, **cards):
        rows = (
            f"{name},unique hero,{life},1,5,1,3,3,{cost}\n" for name, (life, cost) in cards.items()
        )
        (tmp_path / "mine.csv").write_text(HEADER + "".join(rows))
        audit("import", "heroscape", tmp_path / "mine.csv", "--label", label)

    return add


def test_only_the_earlier_audit_of_unchanged_units_is_scored(audit, imported):
    imported("one", a=(8, 100), b=(2, 90), c=(2, 200), d=(4, 70))
    assert "needs two versions" in audit("backtest", "heroscape", status=2).stderr
    # The new prices overshoot, so the later audit would get both directions wrong.
    imported("two", a=(8, 900), b=(2, 5), c=(9, 300), d=(4, 70))
    found = audit.json("backtest", "heroscape")
    assert (found["changes"], found["restatted"], found["auc"]) == (2, 1, 1)
    assert [each["auc"] for each in found["baselines"]] == [0, 0.5]

    imported("three", a=(8, 800), b=(2, 10), c=(9, 300), d=(4, 70))
    steps = audit.json("backtest", "heroscape")["steps"]
    assert [(step["before"], step["auc_reversal"]) for step in steps] == [("one", 0.5), ("two", 1)]


def test_a_series_with_no_price_change_has_no_auc(audit, imported):
    imported("one", a=(8, 100))
    imported("two", a=(7, 100))
    found = audit.json("backtest", "heroscape")
    assert (found["changes"], found["auc"], found["auc_within_steps"]) == (0, None, None)
    assert "There is no AUC" in audit("backtest", "heroscape").stdout


def test_heroscape_is_tested_on_its_built_in_lists(audit):
    found = audit.json("backtest", "heroscape")
    assert found["steps"][0]["changes"] == 17
    assert found["auc_low"] < found["auc"] < found["auc_high"]
    assert max(map(len, audit("backtest", "heroscape").stdout.splitlines())) <= 80


def test_a_saved_fit_is_refused_because_it_knows_the_future(audit, tmp_path):
    audit("fit", "heroscape", "--formula", "yace-refit", "--save", tmp_path / "mine.toml")
    refused = audit("backtest", "heroscape", "--formula", tmp_path / "mine.toml", status=2)
    assert "could not know" in refused.stderr
