import pytest


def test_each_verdict_and_the_partial_mark(audit, skirmish):
    rows = "Red,A,15,5,1", "Red,B,10,5,1,fly", "Red,C,30,5,1", "Red,D,,5,1", "Red,E,0,5,1,titan"
    found = audit.json("price", "skirmish", skirmish.write(*rows))
    fields = ("computed", "delta", "delta_pct", "verdict", "partial", "reason")
    assert [tuple(row[field] for field in fields) for row in found] == [
        (15, 0, 0, "fair", False, None),
        (15, -5, -33.33, "underpriced", True, "fly"),
        (15, 15, 100, "overpriced", False, None),
        (15, None, None, "unpublished", False, None),
        (None, None, None, "unpriced", False, "It is a titan"),
    ]
    assert "15*" in audit("price", "skirmish", skirmish.path).stdout


@pytest.mark.parametrize(
    ("patch", "expected", "verdict"),
    [
        ("move = 0.5", 15, "overpriced"),
        ("move = 0.49", 10, "overpriced"),
        ("tolerance = 5", 15, "fair"),
        ("tolerance = 4.9", 15, "overpriced"),
    ],
)
def test_a_users_formula_extends_a_built_in_one(
    audit, skirmish, tmp_path, patch, expected, verdict
):
    (formula := tmp_path / "ours.toml").write_text(f'extend = "plain"\n{patch}')
    (row,) = audit.json("price", "skirmish", skirmish.write("Red,A,20,5,1"), "--formula", formula)
    assert (row["formula"], row["expected"], row["verdict"]) == ("ours", expected, verdict)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('extend = "plian"', "did you mean plain?"),
        ('extend = "ours.toml"', "extends itself"),
        ('extend = "plain"\natack = 1', "unknown field `atack`"),
        ('extend = "plain"\nstep = 0', "step"),
        ('extend = "plain"\nmove = nan', "not a usable number"),
        ('extend = "plain"\nmove = 1e200', "past the limit"),
        ("move = ", "line 1"),
    ],
)
def test_a_bad_formula_is_explained(audit, skirmish, tmp_path, text, message):
    (formula := tmp_path / "ours.toml").write_text(f"{text}\n")
    sheet = skirmish.write("Red,A,20,5,1")
    assert message in audit("price", "skirmish", sheet, "--formula", formula, status=2).stderr


def test_the_worst_come_first_and_a_faction_can_be_chosen(audit, skirmish):
    skirmish.add("v1", "Red Hand,A,20,5,1", "Red Hand,B,15,5,1", "Blue,C,90,5,1")
    assert [row["unit"] for row in audit.json("run", "skirmish")] == ["C", "A", "B"]
    assert len(audit.json("run", "skirmish", "--faction", "red")) == 2
    assert "did you mean Blue?" in audit("run", "skirmish", "--faction", "Bleu", status=2).stderr


def test_a_unit_is_found_by_name_or_id_and_never_guessed(audit, skirmish):
    skirmish.add("v1", "Red,Archer,5,5,1", "Blue,Archer,5,5,2")
    assert "2 units match" in audit("explain", "skirmish", "archer", status=2).stderr
    assert "did you mean Archer?" in audit("explain", "skirmish", "Arhcer", status=2).stderr
    for naming in (["blue-archer"], ["ARCHER", "--faction", "blue"]):
        assert sum(term["points"] for term in audit.json("explain", "skirmish", *naming)) == 25


def test_all_versions_computes_only_what_is_missing(audit, skirmish, workspace):
    for points in (5, 10):
        skirmish.add(f"v{points}", f"Red,A,{points},5,1")
    audit("run", "skirmish", "--version", "v5")
    (first,) = (workspace / ".audit" / "runs").rglob("findings.parquet")
    written = first.stat().st_mtime_ns
    assert [row["version"] for row in audit.json("run", "skirmish", "--all-versions")] == [
        "v5",
        "v10",
    ]
    assert first.stat().st_mtime_ns == written
