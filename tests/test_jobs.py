"""Whole jobs on the community's real data, done as the manual says."""

import polars as pl
from python_calamine import load_workbook

from catalog.sheets.writer import write_sheets


def test_a_workbook_of_netepic_is_edited_into_a_change_note(audit, shared, tmp_path):
    audit("import", "epic", shared / "data" / "netepic.bundle", "--rev", "v12")
    audit("export", "epic", "--to", path := tmp_path / "netepic.xlsx")
    book, sheets = load_workbook(path), {}
    for name in book.sheet_names:
        header, *rows = book.get_sheet_by_name(name, load_merged_cells=False).to_python()
        sheets[name] = [dict(zip(header, map(str, row), strict=True)) for row in rows]
    for card in [card for card in sheets["cards"] if card["points"] == "650.0"][:5]:
        card["points"] = "700"
    for model in sheets["models"]:
        if (model["faction"], model["model"]) == ("Space Marines", "Land Raider"):
            model |= {"weapons": model["weapons"].replace("5+ -2", "4+ -2"), "move": "25"}
    write_sheets(path, {name: pl.DataFrame(rows) for name, rows in sheets.items()}, force=True)
    audit("import", "epic", path, "--label", "spring")
    note = audit("diff", "epic", "--format", "markdown").stdout
    assert note.count("points 650 \u2192 700") == 5
    assert "Land Raider Lascannons to-hit 5+ \u2192 4+ (+42)" in note
    assert "Land Raider move 20cm \u2192 25cm (+6)" in note


def test_an_update_to_tenth_edition_shows_what_it_mended_and_broke(audit, shared):
    for rev in ("2025-11", "2025-12"):
        audit("import", "wh40k", shared / "data" / "wh40k-10e.bundle", "--rev", rev)
    rows = {row["unit"]: row for row in audit.json("diff", "wh40k", "--status", "new,resolved")}
    assert (rows["Carnifexes"]["status"], rows["Aethon Shaan"]["status"]) == ("new", "resolved")
    assert rows["Carnifexes"]["changes"][:2] == ["points 115 -> 90", "2 models points 230 -> 180"]
    query = "select versions, open from discrepancies where game = 'wh40k' and unit = 'Lictor'"
    assert audit.json("sql", query) == [{"versions": 2, "open": True}]
