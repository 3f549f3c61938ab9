def test_findings_are_compared_with_letters_and_strays_are_named(audit, tmp_path):
    findings = [row for row in audit.json("run", "heroscape") if row["computed"] > 0]
    findings.sort(key=lambda row: row["published"] / row["computed"])
    chosen = zip("SABD", findings[::100], strict=True)
    rows = "".join(f'"{row["unit"]}",{letter},{letter},3\n' for letter, row in chosen)
    (tmp_path / "tiers.csv").write_text(f"unit,Ann,Bo,score\n{rows}Qqq,C,C,2\n")
    found = audit.json("tiers", "heroscape", tmp_path / "tiers.csv")
    shares = {row["order"]: row["agreement"] for row in found["orders"]}
    assert (shares["underpriced first"], shares["overpriced first"], shares["blend"]) == (1, 0, 1)
    assert found["left_out"] == [{"unit": "Qqq", "reason": "no unit has this name"}]
    table = audit("tiers", "heroscape", tmp_path / "tiers.csv")
    assert "No finding for Qqq" in table.stderr
    assert max(map(len, table.stdout.splitlines())) <= 80


def test_a_blend_of_one_unit_is_not_shown_as_an_empty_table(audit, tmp_path):
    (tmp_path / "tiers.csv").write_text("unit,Ann,score\nMimring,A,2\nQqq,B,1\n")
    shown = audit("tiers", "heroscape", tmp_path / "tiers.csv").stdout
    assert "Each order" in shown and "The blend" not in shown


def test_a_sheets_own_columns_are_scored_before_any_import(audit, shared):
    result = audit("tiers", "wh40k", shared / "cases" / "tyranids-2026-10.csv")
    assert all(share in result.stdout for share in ("77.7%", "42.1%", "51.0%"))
    assert "audit import wh40k" in result.stderr
