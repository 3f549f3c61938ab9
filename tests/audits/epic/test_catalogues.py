"""The built-in catalogues and the sample sheet, against the paper's table."""

import csv
from pathlib import Path

import pytest

DATA = Path(__file__).parents[3] / "catalog/data/epic"
SLIPS = {"Rocket Company": (533, 528), "Wind Rider Host": (835, 845)}


def rows(path):
    return list(csv.DictReader(path.read_text("utf-8").splitlines()))


def by_name(findings):
    return {(each["faction"], each["unit"]): each for each in findings}


def test_sm2_gives_the_papers_costs_but_for_its_two_slips(audit, shared):
    found = by_name(audit.json("run", "epic"))
    ours = {
        card["note: row in the paper"]: found[card["faction"], card["card"]]
        for card in rows(DATA / "sm2/cards.csv")
    }
    table = rows(shared / "cases/epic-article-table.csv")
    assert len(table) == len(found) == 67
    differing = {}
    for row in table:
        finding, printed = ours[row["card"]], sum(map(int, row["calculated"].split("+")))
        assert finding["published"] == (int(row["gw_cost"]) if row["gw_cost"] else None)
        assert not finding["partial"]
        if finding["computed"] != printed:
            differing[row["card"]] = printed, finding["computed"]
    assert differing == SLIPS


def test_the_devastators_and_the_wind_riders_are_flagged(audit):
    found = by_name(audit.json("run", "epic"))
    for key, figures in {
        ("Space Marines", "Devastator Company"): (1000, 1089, 1100, "underpriced"),
        ("Eldar", "Wind Rider Host"): (650, 845, 850, "underpriced"),
        ("Space Marines", "HQ Unit"): (100, 71, 50, "overpriced"),
        ("Imperial Guard", "Bombard Battery"): (200, 225, 250, "underpriced"),
    }.items():
        columns = ("published", "computed", "expected", "verdict")
        assert tuple(found[key][column] for column in columns) == figures


@pytest.mark.parametrize(
    ("card", "old", "new", "points"),
    [
        ("Tarantula Battery", "Lascannon: 75cm 1d 5+ -2", "Lascannon: 75cm 2d 5+ -2", 190),
        ("Warp Hunter Battery", "Warp Cannon: 75cm 1d", "Warp Cannon: 75cm 2d", 260),
        ("Rocket Company", "6 x Manticore; 3 x Whirlwind", "3 x Manticore; 6 x Whirlwind", 471),
        ("Dark Reapers", "Launcher: 75cm 2d 4+ -1,", "Launcher: 75cm 2d 4+ -1,Side Armour", 240),
    ],
)
def test_the_what_ifs_in_the_papers_notes(audit, tmp_path, card, old, new, points):
    (folder := tmp_path / "edited").mkdir()
    for file in (DATA / "sm2").iterdir():
        (folder / file.name).write_text(file.read_text().replace(old, new))
    found = audit.json("price", "epic", folder)
    assert [each["computed"] for each in found if each["unit"] == card] == [points]


def test_gold_has_65_of_the_same_cards_and_rounds_to_25(audit):
    sm2, gold = (audit.json("run", "epic", "--version", label) for label in ("sm2", "gold"))
    missing = {each["unit_id"] for each in sm2} ^ {each["unit_id"] for each in gold}
    assert missing == {"space-marines/terminator-hq", "imperial-guard/company-hq"}
    assert {each["formula"] for each in gold} == {"netepic"}


def test_a_model_that_claims_golds_stats_has_them():
    gold = {(row["faction"], row["model"]): row for row in rows(DATA / "gold/models.csv")}
    for row in rows(DATA / "sm2/models.csv"):
        assert bool(row["note: differences from Gold"]) == (row["basis"] != "NetEpic Gold")
        if row["basis"] == "NetEpic Gold":
            theirs = gold[row["faction"], row["model"]]
            theirs["weapons"] = theirs["weapons"].replace(" - Turret", "")
            for stat in ("type", "move", "save", "caf", "morale", "weapons"):
                assert row[stat] == theirs[stat], row["model"]


@pytest.mark.parametrize("formula", ["gw", "netepic"])
def test_the_sample_sheet_gives_its_expected_costs(audit, shared, formula):
    found = audit.json("price", "epic", shared / "samples/epic-homebrew.csv", "--formula", formula)
    expected = rows(shared / "cases/epic-homebrew.expected.csv")
    assert {it["unit"]: (it["computed"], it["expected"], it["partial"]) for it in found} == {
        row["unit"]: (int(row["computed"]), int(row[f"expected_{formula}"]), False)
        for row in expected
    }
    if formula == "gw":
        verdicts = {row["unit"]: row["verdict_gw"] for row in expected}
        assert {each["unit"]: each["verdict"] for each in found} == verdicts


def test_a_diff_words_a_change_of_stat_by_its_term(audit, tmp_path):
    (folder := tmp_path / "edited").mkdir()
    for file in (DATA / "sm2").iterdir():
        text = file.read_text().replace("Autocannon: 75cm 1d 5+", "Autocannon: 75cm 1d 4+")
        (folder / file.name).write_text(text)
    (row,) = [each for each in audit.json("diff", "epic", "sm2", folder) if each["causes"]]
    assert row["changes"] == ["Predator Autocannon to-hit 5+ -> 4+ (+15)"]
