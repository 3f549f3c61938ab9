import pytest


@pytest.fixture
def story(skirmish):
    other = "Red,Guard,15,5,1,,g"
    skirmish.add("v1", other, "Red,Archer,10,5,1,,a")
    skirmish.add("v2", other, "Red,Bowman,10,5,1,,a")
    skirmish.add("v3", other, "Red,Bowman,15,5,1,,b")
    skirmish.add("v4", other)
    skirmish.add("v5", other, "Red,Bowman [Legends],15,5,2,,c")


@pytest.mark.parametrize("name", ["Archer", "bowman", "b"])
def test_a_unit_is_followed_through_renames_and_a_time_away(audit, story, name):
    rows = audit.json("history", "skirmish", name)
    assert [
        (r["version"], r["published"], r["computed"], r["status"], r["changes"]) for r in rows
    ] == [
        ("v1", 10, 15, None, []),
        ("v2", 10, 15, "persisting", ["was named Archer"]),
        ("v3", 15, 15, "resolved", ["points 10 -> 15"]),
        ("v4", None, None, "removed", []),
        ("v5", 15, 25, "added", ["was named Bowman", "attack 1 -> 2 (+10)"]),
    ]


def test_each_discrepancy_has_its_first_and_last_version(skirmish, story):
    query = "select unit, first_version, last_version, versions, open from discrepancies order by 2"
    assert skirmish.sql(query) == [
        ("Bowman", "v1", "v2", 2, False),
        ("Bowman [Legends]", "v5", "v5", 1, True),
    ]


def test_series_do_not_mix(audit, skirmish, story):
    audit("import", "skirmish", skirmish.write("Red,Archer,5,5,1,,a"), "--series", "other")
    assert [row["version"] for row in audit.json("history", "skirmish", "Archer")] == ["list"]
    assert len(audit.json("history", "skirmish", "Archer", "--version", "v1")) == 5
