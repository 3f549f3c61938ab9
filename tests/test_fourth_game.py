def test_a_new_game_gets_every_game_blind_command_for_nothing(audit, skirmish, tmp_path):
    army = [f"Red,U{n},{2 * (n % 7) + 10 * (n % 5) + 20},{n % 7},{n % 5}" for n in range(40)]
    skirmish.add("v1", *army)
    skirmish.add("v2", *army, "Red,Newcomer,40,5,1")
    assert len(audit.json("run", "skirmish")) == 41
    assert [row["unit"] for row in audit.json("diff", "skirmish", "--status", "added")] == [
        "Newcomer"
    ]
    fit = audit.json("fit", "skirmish", "--save", saved := tmp_path / "ours.toml")
    assert fit["metrics"]["r2_held_out"] > 0.99
    draft = skirmish.write("Red,Draft,,3,3")
    (row,) = audit.json("price", "skirmish", draft, "--formula", saved, "--explain")
    assert row["expected"] == 55
    assert row["similar"][0]["published"] == 56
    audit("report", "skirmish", "--out", report := tmp_path / "report.html")
    assert "Newcomer" in report.read_text("utf-8")
