import json
import os
import re
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from cli.report.quotations import is_a_cell, unquoted
from cli.report.scatter import Axis, fair_band

ARMY = ("Red,Pike,25,5,2", "Red,Bow,20,5,3", "Blue,Axe,50,4,2", "Blue,Giant,300,9,9,titan")
RULE = "Whenever this model is hit, roll one die and ignore the hit on a six"


def sheets_of(file):
    book = CalamineWorkbook.from_path(file)
    sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names)
    return {sheet.name: sheet.to_python() for sheet in sheets}


@pytest.fixture
def data(audit, tmp_path):
    """The JSON inside a page."""

    def read(*arguments):
        audit("report", *arguments, "--out", page := tmp_path / "report.html")
        found = re.search(r'type="application/json">(.*?)</script>', page.read_text("utf-8"))
        report = json.loads(found[1])
        return report | {"named": {unit["unit"]: unit for unit in report["units"]}}

    return read


@pytest.mark.parametrize("arguments", [["epic"], ["heroscape", "--formula", "hedonic"]])
def test_the_page_holds_the_findings_of_run_and_terms_that_add_up(audit, data, arguments):
    units = data(*arguments)["units"]
    columns = ("unit_id", "published", "expected", "delta", "verdict", "partial")
    assert [[unit[name] for name in columns] for unit in units] == [
        [row[name] for name in columns] for row in audit.json("run", *arguments)
    ]
    for unit in units:
        total = sum(term["points"] for term in unit["terms"])
        assert total == pytest.approx(unit["computed"] or 0, abs=0.011)


def test_only_a_fitted_formula_has_a_price_list_and_it_is_that_of_fit(audit, data):
    assert data("heroscape")["fit"] is None
    report, fit = data("heroscape", "--formula", "hedonic"), audit.json("fit", "heroscape")
    shown = {row["feature"]: row["low"] for row in report["charts"]["prices"]["datasets"]["prices"]}
    lows = {row["feature"]: row["low"] for row in fit["prices"] if row["price"] is not None}
    assert shown == pytest.approx(lows, abs=0.006)
    assert len(report["fit"]["armies"]) == len(report["factions"])


def test_history_follows_a_unit_through_a_new_name_a_new_id_and_a_time_away(skirmish, data):
    skirmish.add("v1", "Red,Pike,20,5,2,,a", "Red,Bow,35,5,3")
    skirmish.add("v2", "Red,Halberd,25,5,2,,a")
    skirmish.add("v3", "Red,Halberd,30,5,2,,b", "Red,Bow,40,5,3")
    units = data("skirmish")["named"]
    assert units["Halberd"]["history"]["published"] == [20, 25, 30]
    assert units["Halberd"]["history"]["verdict"] == ["underpriced", "fair", "overpriced"]
    assert units["Bow"]["history"]["index"] == [0, 2]


def test_a_report_gives_nothing_away_of_later_versions(skirmish, data):
    for label, points in (("v1", 20), ("v2", 25), ("draft", 777)):
        skirmish.add(label, f"Red,Pike,{points},5,2")
    report = data("skirmish", "--version", "v2")
    assert report["versions"] == ["v1", "v2"]
    assert report["named"]["Pike"]["history"]["published"] == [20, 25]


def test_changes_are_since_the_previous_version_or_the_one_named(skirmish, data):
    skirmish.add("v1", "Red,Pike,25,5,1", "Red,Still,10,5,2", "Red,Gone,25,5,2")
    assert data("skirmish")["changes"] is None
    skirmish.add("v2", "Red,Pike,20,5,2", "Red,Still,10,5,2")
    skirmish.add("v3", "Red,Pike,25,5,2", "Red,Still,10,5,2")

    def changes(*arguments):
        rows = data("skirmish", *arguments)["changes"]["rows"]
        return [(row["unit"], row["status"], row["changes"]) for row in rows]

    assert changes() == [("Pike", "resolved", ["points 20 -> 25"])]
    assert changes("--against", "v1") == [
        ("Pike", "resolved", ["attack 1 -> 2 (+10)"]),
        ("Gone", "removed", []),
    ]


def test_against_may_name_another_formula(data):
    changes = data("epic", "--formula", "amended", "--against", "sm2@gw")["changes"]
    assert (changes["version"], changes["formula"]) == ("sm2", "gw")
    assert {cause for row in changes["rows"] for cause in row["causes"]} == {"formula"}


def test_one_faction_s_report_names_no_unit_of_another(skirmish, data):
    skirmish.add("v1", *ARMY, "Blue,Gone,5,5,0")
    skirmish.add("v2", "Red,Pike,30,5,2", "Blue,Axe,55,4,2")
    report = data("skirmish", "--faction", "red")
    assert [row["unit"] for row in report["changes"]["rows"]] == ["Pike", "Bow"]
    assert "Blue" not in json.dumps(report)


def test_a_fault_is_listed_once_with_its_units_and_its_stat_cell(data):
    faults = data("epic", "--version", "gold")["faults"]
    (fault,) = [each for each in faults if each["field"] == "Devastator Squad: weapons"]
    assert fault["correction"] == "Heavy Weapons : 75cm, 2d 5+ (-1)"
    assert "space-marines/devastator-company" in fault["units"]
    assert len(fault["units"]) > 1


def test_rules_text_in_a_fault_a_reason_or_a_change_stays_out(audit, tmp_path):
    rule = RULE.replace(",", "")
    audit("export", "epic", "--version", "gold", "--to", folder := tmp_path / "mine")
    for sheet, cell in (("models", "Vibrocannon : 75cm"), ("faults", "Heavy Weapons : 2d 5+")):
        text = (file := folder / f"{sheet}.csv").read_text("utf-8")
        assert cell in text
        file.write_text(text.replace(cell, rule), "utf-8")
    assert rule in audit("explain", "epic", "Vibro-Cannon Battery", "--version", folder).stdout
    page, book = tmp_path / "report.html", tmp_path / "report.xlsx"
    for out in (page, book):
        audit("report", "epic", "--version", folder, "--against", "gold", "--out", out)
    for written in (page.read_text("utf-8"), str(sheets_of(book))):
        assert "Lascannon : 75c," in written
        assert "ignore the hit" not in written


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ('move "Special" is left to a rule', 'move "Special" is left to a rule'),
        (f'weapon "{RULE}" has no stats', 'weapon "…" has no stats'),
        (f'range "12"" and "Within 6" {RULE}" fail', 'range "12"" and "…" fail'),
        (f'move 5" -> 6", "{RULE}"', 'move 5" -> 6", "…"'),
    ],
)
def test_only_quotations_that_could_be_rules_are_cut(text, kept):
    assert unquoted(text) == kept


def test_a_stat_line_is_a_cell_and_a_sentence_is_not():
    assert is_a_cell("Dragon Fire-Thrower : LT, 4+ (0) - Ignores Cover")
    assert not is_a_cell(RULE)


def test_another_process_and_workspace_write_the_same_bytes(audit, tmp_path):
    arguments = ["report", "epic", "--version", "gold", "--formula", "hedonic", "--out"]
    names = ["report.html", "report.xlsx", "report.svg"]
    (other := tmp_path / "other").mkdir()
    script = f"""from cli.main import build_app
for name in {names}: build_app()([*{arguments}, name], standalone_mode=False)"""
    elsewhere = os.environ | {"AUDIT_WORKSPACE": str(other), "TZ": "Asia/Tokyo"}
    subprocess.run([sys.executable, "-c", script], cwd=other, env=elsewhere, check=True)
    for name in names:
        audit(*arguments, tmp_path / name)
        assert (tmp_path / name).read_bytes() == (other / name).read_bytes()


def test_a_sheet_that_is_only_read_leaves_no_date_or_folder_in_the_page(skirmish, data):
    about = data("skirmish", "--version", skirmish.write(*ARMY))["about"]
    assert about["source"] == "list.csv"
    assert "date" not in about


def test_the_workbook_has_numbers_as_numbers_and_formulas_as_text(audit, skirmish, tmp_path):
    skirmish.add("v1", *ARMY)
    skirmish.add("v2", *ARMY, "Red,=1+1,100,5,2")
    audit("report", "skirmish", "--out", out := tmp_path / "Findings.XLSX")
    sheets = sheets_of(out)
    assert list(sheets) == ["findings", "factions", "terms", "changes", "about"]
    header, worst, *rest = sheets["findings"]
    assert dict(zip(header, worst, strict=True)).items() >= {
        ("unit", "=1+1"),
        ("published", 100),
        ("delta", 75),
        ("verdict", "overpriced"),
    }
    assert len(rest) == len(ARMY)


def test_the_scatter_is_a_picture_in_plain_colours_with_names_as_text(audit, skirmish, tmp_path):
    skirmish.add("v1", *ARMY, "Red,<b>&,200,9,5", "Red,Big,500,0,20", "Red,Small,5,5,0")
    audit("report", "skirmish", "--out", svg := tmp_path / "scatter.svg")
    texts = set(ElementTree.parse(svg).getroot().itertext())
    assert {"SKIRMISH v1: 2 of 6 prices are fair", "<b>&", "underpriced"} <= texts
    assert "var(" not in svg.read_text("utf-8")
    audit("report", "skirmish", "--out", png := tmp_path / "scatter.png")
    assert png.read_bytes().startswith(b"\x89PNG")


def test_the_price_list_is_a_picture_even_if_the_default_formula_is_not_fitted(audit, tmp_path):
    audit("report", "heroscape", "--chart", "prices", "--out", svg := tmp_path / "prices.svg")
    assert "lives (+1)" in set(ElementTree.parse(svg).getroot().itertext())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--out", "a.pdf"], "ends in .html, .png, .svg or .xlsx"),
        (["--out", "a.html", "--chart", "prices"], "end --out in .png or .svg"),
        (["--out", "a.png", "--against", "v1"], "a picture shows no changes"),
        (["--out", "a.png", "--chart", "prices", "--faction", "Red"], "fitted to every unit"),
        (["--out", "a.png", "--chart", "prices", "--formula", "plain"], "has no [fit] section"),
        (["--out", "a.png", "--chart", "prices"], "20"),
        (["--out", "a.png"], "nothing to plot"),
        (["--out", "a.html", "--against", "v9"], 'no skirmish version "v9"'),
    ],
)
def test_a_report_that_cannot_be_made_says_why_and_writes_nothing(
    audit, skirmish, tmp_path, monkeypatch, arguments, message
):
    skirmish.add("v1", "Red,Pike,,5,2")
    monkeypatch.chdir(tmp_path)
    assert message in audit("report", "skirmish", *arguments, status=2).stderr
    assert not list(tmp_path.glob("a.*"))


def test_leaving_out_every_unit_is_refused(audit, tmp_path):
    header = "unit,faction,points,M,T,Sv,W,Ld,OC,weapon,range,A,skill,S,AP,D,legends"
    (sheet := tmp_path / "old.csv").write_text(
        f"{header}\nTank,Red,90,6,9,3+,9,6+,1,Gun,24,2,3+,5,-1,1,yes"
    )
    options = ["--formula", "hedonic", "--without", "legends", "--out", tmp_path / "a.html"]
    assert (
        "no unit is left" in audit("report", "wh40k", "--version", sheet, *options, status=2).stderr
    )


def test_a_report_never_replaces_the_workbook_that_it_reads(audit, tmp_path):
    audit("export", "epic", "--to", book := tmp_path / "mine.xlsx")
    before = book.read_bytes()
    refusal = audit("report", "epic", "--version", book, "--out", book, status=2)
    assert "is the catalogue being read" in refusal.stderr
    assert book.read_bytes() == before


@given(st.lists(st.floats(-1000, 10**6), min_size=1, max_size=20))
def test_an_axis_holds_every_cost_and_has_ticks(costs):
    axis = Axis.covering(np.array(costs))
    assert ((axis.place(costs) > 0) & (axis.place(costs) < 1)).all()
    assert axis.cost(axis.place(costs)) == pytest.approx(costs, abs=0.011)
    assert axis.ticks()


@pytest.mark.parametrize(
    ("low", "high"),
    [
        (lambda cost: cost - 30, lambda cost: cost + 30),
        (lambda cost: cost * 0.7, lambda cost: cost * 1.4),
    ],
    ids=["a tolerance", "a ratio"],
)
def test_the_band_is_the_units_fair_range(low, high):
    costs = np.geomspace(20, 2000, 50)
    units = pl.DataFrame({"computed": costs, "fair_low": low(costs), "fair_high": high(costs)})
    band = pl.DataFrame(fair_band(units, Axis.covering(costs), step=5))
    assert band["low"].to_numpy() == pytest.approx(low(band["computed"].to_numpy()), abs=0.02)
    assert band["high"].to_numpy() == pytest.approx(high(band["computed"].to_numpy()), abs=0.02)
