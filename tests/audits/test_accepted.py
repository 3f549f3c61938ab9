import pytest


@pytest.mark.parametrize(
    ("edited", "status"),
    [
        ("Red,A,20,5,1,fly", 0),
        ("Red,A [Legends],20,5,1", 0),
        ("Red,A,25,5,1", 1),
        ("Red,A,20,6,1", 1),
    ],
)
def test_an_acceptance_holds_until_either_cost_changes(audit, skirmish, edited, status):
    skirmish.add("v1", "Red,A,20,5,1")
    audit("run", "skirmish", "--check", status=1)
    audit("accept", "skirmish", "A", "--reason", 'It is "iconic"')
    assert audit.json("run", "skirmish", "--check")[0]["accepted"] == 'It is "iconic"'
    assert skirmish.sql("select accepted from mispriced") == [('It is "iconic"',)]
    skirmish.add("v2", edited)
    assert ("has lapsed" in audit("run", "skirmish", "--check", status=status).stderr) == bool(
        status
    )


def test_under_a_fit_it_lapses_only_with_the_units_own_price_or_stats(audit, skirmish):
    def accepted(label, *rows):
        skirmish.add(label, *rows)
        found = audit.json("run", "skirmish", "--formula", "hedonic")
        return next((row["computed"], row["accepted"]) for row in found if row["unit"] == "Odd")

    army = [f"Red,U{n},{n % 7 + 10 * (n % 5) + n % 3 + 5},{n % 7},{n % 5}" for n in range(40)]
    cost, _ = accepted("v1", "Red,Odd,200,3,2", *army)
    audit("accept", "skirmish", "Odd", "--formula", "hedonic", "--reason", "Rare")
    moved, reason = accepted("v2", "Red,Odd,200,3,2", *army[5:])
    assert (moved != cost, reason) == (True, "Rare")
    assert accepted("v3", "Red,Odd,205,3,2", *army)[1] is None
    assert accepted("v4", "Red,Odd,200,4,2", *army)[1] is None


def test_only_a_discrepancy_with_a_reason_can_be_accepted(audit, skirmish):
    skirmish.add("v1", "Red,A,15,5,1", "Red,B,20,5,1")
    assert "nothing to accept" in audit("accept", "skirmish", "A", "--reason", "x", status=2).stderr
    assert "is empty" in audit("accept", "skirmish", "B", "--reason", " ", status=2).stderr


def test_a_check_of_all_versions_fails_on_any_of_them(audit, skirmish):
    skirmish.add("v1", "Red,A,20,5,1")
    skirmish.add("v2", "Red,A,15,5,1")
    audit("run", "skirmish", "--check")
    audit("run", "skirmish", "--check", "--all-versions", status=1)


def test_a_check_that_could_price_nothing_fails_and_says_why(audit, skirmish):
    skirmish.add("v1", "Red,A,20,5,1,titan")
    assert "reason: It is a titan" in audit("run", "skirmish", "--check", status=1).stdout
