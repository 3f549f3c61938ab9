import csv
import io

import pytest

REFIT = ("heroscape", "--version", "printed", "--formula", "yace-refit")
HEADER = "name,type,life,figures,move,range,attack,defense,points\n"


def test_json_has_metrics_and_prices_and_agrees_with_the_audit(audit):
    found = audit.json("fit", *REFIT)
    findings = audit.json("run", *REFIT)
    mean = sum(row["published"] for row in findings) / len(findings)
    left = sum((row["published"] - row["computed"]) ** 2 for row in findings)
    total = sum((row["published"] - mean) ** 2 for row in findings)
    assert found["metrics"]["units"] == 333
    assert found["metrics"]["r2_held_out"] == pytest.approx(1 - left / total, abs=1e-4)
    assert found["published"]["formula"] == "yace"
    assert all(row["low"] < row["price"] < row["high"] for row in found["prices"])
    rows = list(csv.DictReader(io.StringIO(audit("fit", *REFIT, "--format", "csv").stdout)))
    assert [float(row["price"]) for row in rows] == [row["price"] for row in found["prices"]]


def test_the_table_leads_with_the_answer_and_fits_80_columns(audit):
    lines = audit("fit", "heroscape").stdout.splitlines()
    assert lines[0] == "Price list: heroscape official, formula hedonic"
    assert lines[1].startswith("Over 333 units")
    assert max(map(len, lines)) <= 80


def test_markdown_has_every_table(audit):
    page = audit("fit", *REFIT, "--format", "markdown").stdout
    assert "| left out | lasso |" in page
    assert "### Held out, by army" in page


def test_a_saved_fit_serves_run_price_and_diff(audit, tmp_path):
    saved, draft = tmp_path / "mine.toml", tmp_path / "draft.csv"
    lives = audit.json("fit", *REFIT, "--save", saved)["prices"][0]["price"]
    draft.write_text(HEADER + "A,unique hero,4,1,5,1,3,3,\nB,unique hero,5,1,5,1,3,3,\n")
    small, large = audit.json("price", "heroscape", draft, "--formula", saved)
    assert large["computed"] - small["computed"] == pytest.approx(lives, abs=0.01)
    assert len(audit.json("run", "heroscape", "--formula", saved)) == 333
    rows = audit.json("diff", "heroscape", f"printed@{saved}", f"official@{saved}")
    assert {cause for row in rows for cause in row["causes"]} == {"points"}


def test_what_cannot_be_fitted_says_what_can(audit, tmp_path):
    assert "--formula hedonic" in audit("fit", "heroscape", "--formula", "yace", status=2).stderr
    (few := tmp_path / "few.csv").write_text(HEADER + "A,unique hero,4,1,5,1,3,3,50\n")
    assert "needs 20 units" in audit("fit", "heroscape", "--version", few, status=2).stderr
    assert ".toml" in audit("fit", *REFIT, "--save", few, status=2).stderr
    assert few.read_text().startswith(HEADER)
