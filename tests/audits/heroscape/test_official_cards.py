"""The built-in catalogues, through the commands."""

import csv
import json
from pathlib import Path

import pytest

STARTER = Path(__file__).parents[3] / "docs" / "sheets" / "heroscape.csv"


def by_name(rows):
    return {row["unit"]: row for row in rows}


def test_a_fresh_workspace_audits_every_official_card(audit):
    cards = by_name(audit.json("run", "heroscape"))
    assert len(cards) == 333
    assert {(card["version"], card["formula"]) for card in cards.values()} == {("official", "yace")}
    assert all(card["computed"] is not None for card in cards.values())
    names = ("Syvarris (RotV)", "Nilfheim", "Braxas", "Isamu (FoV)", "Mimring")
    assert [cards[name]["computed"] for name in names] == [107, 196, 227, 62, 172]
    assert cards["Isamu (FoV)"]["reason"] == "not priced: Dishonorable Attack"


def test_the_official_list_reprices_17_cards_and_mends_7(audit):
    rows = audit.json("diff", "heroscape", "printed", "official")
    repriced = by_name(row for row in rows if "points" in row["causes"])
    assert len(repriced) == 17
    assert sum(row["status"] == "resolved" for row in repriced.values()) == 7
    marro = repriced["Marro Warriors"]
    assert (marro["published_before"], marro["published_after"]) == (50, 105)
    assert marro["status"] == "resolved"


@pytest.mark.parametrize("target", ["folder", "cards.xlsx"])
def test_an_export_imports_back_to_the_same_snapshot(audit, tmp_path, target):
    audit("export", "heroscape", "--to", tmp_path / target)
    audit("import", "heroscape", tmp_path / target, "--label", "again")
    versions = {row["version"]: row["snapshot"] for row in audit.json("versions", "heroscape")}
    assert versions["again"] == versions["official"] != versions["printed"]


def test_a_draft_is_explained_beside_the_official_cards_most_like_it(audit, tmp_path):
    sheet = tmp_path / "mine.csv"
    sheet.write_text(
        "name,type,life,move,range,attack,defense,powers\n"
        "Frost Drake,unique hero,6,6,1,6,4,Flying; Hail: R5 A4 x3\n"
    )
    output = audit("price", "heroscape", sheet, "--explain").stdout
    assert "Hail" in output
    assert "Most like: Nilfheim" in output


def test_hedonic_prices_a_sheet_that_has_no_height_or_size(audit):
    cards = audit.json("price", "heroscape", STARTER, "--formula", "hedonic")
    assert len(cards) == 5
    assert all(20 < card["computed"] < 250 and not card["partial"] for card in cards)


def test_an_unknown_height_is_not_taken_for_zero(audit, tmp_path):
    formula = tmp_path / "tall.toml"
    formula.write_text('extend = "hedonic"\nfeatures = ["stats", "height"]')
    cards = audit.json("price", "heroscape", STARTER, "--formula", formula)
    assert all(card["verdict"] == "unpriced" and "height" in card["reason"] for card in cards)


def test_the_shared_sample_gives_its_expected_findings(audit, shared):
    cards = by_name(audit.json("price", "heroscape", shared / "samples" / "heroscape-customs.csv"))
    with (shared / "cases" / "heroscape-customs.expected.csv").open(encoding="utf-8") as file:
        expected = by_name(csv.DictReader(file))
    assert cards.keys() == expected.keys()
    for name, row in expected.items():
        assert cards[name]["computed"] == pytest.approx(float(row["computed"]), abs=0.005)
        assert cards[name]["verdict"] == row["verdict"]
        assert str(cards[name]["published"] or "") == row["published"]


@pytest.mark.parametrize(
    ("label", "points"),
    [("printed", "printed"), ("official", "official_2026_10_11"), ("delta", "delta_2026_10_11")],
)
def test_the_built_in_cards_match_their_source(built_in, shared, label, points):
    lines = (shared / "data" / "heroscape-cards.jsonl").read_text("utf-8").splitlines()
    catalogue = built_in(label)
    units = by_name(catalogue["units"].iter_rows(named=True))
    powers = dict(catalogue["powers"].group_by("unit_id").len().rows())
    assert len(units) == len(lines)
    for card in map(json.loads, lines):
        unit = units[card["name"]]
        assert unit["published"] == card["points"][points]
        assert all(unit[stat] == card[stat] for stat in unit.keys() & card.keys())
        assert powers[unit["unit_id"]] == len(card["abilities"])
    assert "unknown" not in catalogue["powers"]["kind"]
