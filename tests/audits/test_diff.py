import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from audits.auditor import Auditor
from audits.causes import apportioned
from audits.diff import diff, sides
from catalog.store.workspace import Workspace


def compared(audit, skirmish, before, after, *options, status=0):
    skirmish.add("a", *before)
    skirmish.add("b", *after)
    return audit.json("diff", "skirmish", *options, status=status)


@pytest.mark.parametrize(
    ("before", "after", "status", "causes", "changes"),
    [
        ("15,5,1", "20,5,1", "new", ["points"], ["points 15 -> 20"]),
        ("25,5,1", "25,5,2", "resolved", ["stats"], ["attack 1 -> 2 (+10)"]),
        ("20,5,1", "10,5,1", "flipped", ["points"], ["points 20 -> 10"]),
        ("20,5,1", "20,5,1", "persisting", [], []),
        ("15,5,1", "15,6,1", "changed", ["stats"], ['move 5" -> 6" (+1)']),
        ("15,5,1", "15,5,1,fly", "changed", ["stats"], ["trick none -> fly"]),
        ("20,5,1", ",5,1", "changed", ["points"], ["points 20 -> none"]),
    ],
)
def test_each_status_with_its_causes(audit, skirmish, before, after, status, causes, changes):
    (row,) = compared(audit, skirmish, [f"Red,A,{before}"], [f"Red,A,{after}"])
    assert (row["status"], row["causes"], row["changes"]) == (status, causes, changes)


def test_a_flagged_unit_that_becomes_unpriced_is_not_resolved(audit, skirmish):
    (row,) = compared(audit, skirmish, ["Red,A,20,5,1"], ["Red,A,20,5,1,titan"])
    assert (row["status"], row["verdict_after"]) == ("changed", "unpriced")


@pytest.mark.parametrize("after", ["Red,Bowman,20,5,1,,a", "Red,archer [Legends],20,5,1,,new"])
def test_a_rename_or_a_new_id_is_one_unit(audit, skirmish, after):
    (row,) = compared(audit, skirmish, ["Red,Archer,15,5,1,,a"], [after])
    assert (row["status"], row["changes"]) == ("new", ["was named Archer", "points 15 -> 20"])


def test_units_that_share_a_name_are_never_merged_or_guessed(audit, skirmish):
    before = ["Red,Archer,15,5,1,,1", "Red,Archer,15,5,1,,2", "Blue,Archer,15,5,1,,3"]
    rows = compared(audit, skirmish, before, ["Red,Archer,15,5,1,,4", "Blue,Archer,15,5,1,,5"])
    assert {(row["unit_id"], row["status"]) for row in rows} == {
        ("4", "added"),
        ("1", "removed"),
        ("2", "removed"),
    }


def test_stats_and_formula_are_told_apart_when_both_change(audit, skirmish, tmp_path):
    (formula := tmp_path / "ours.toml").write_text('extend = "plain"\nattack = 12')
    (row,) = compared(
        audit, skirmish, ["Red,A,15,5,1"], ["Red,A,15,5,2"], "a@plain", f"b@{formula}"
    )
    assert row["causes"] == ["stats", "formula"]
    assert row["changes"] == ["attack 1 -> 2 (+10)", "attack (+4)"]


def test_a_new_price_step_is_a_change_of_formula(audit, skirmish, tmp_path):
    (formula := tmp_path / "ours.toml").write_text('extend = "plain"\nstep = 10')
    skirmish.add("a", "Red,A,15,5,1")
    (row,) = audit.json("diff", "skirmish", "a@plain", f"a@{formula}")
    assert (row["status"], row["causes"]) == ("new", ["formula"])


def test_a_cost_that_moved_with_other_units_is_put_down_to_the_fit(audit, skirmish):
    army = [f"Red,U{n},{n % 7 + 10 * (n % 5) + n % 3 + 5},{n % 7},{n % 5}" for n in range(40)]
    rows = compared(audit, skirmish, army, ["Red,U0,90,0,0", *army[1:]], "--formula", "hedonic")
    causes = {row["unit"]: row["causes"] for row in rows}
    assert causes.pop("U0") == ["points"]
    assert ["fit"] in causes.values()
    assert all(each in ([], ["fit"]) for each in causes.values())


def test_the_exit_code_ignores_rows_where_nothing_changed(audit, skirmish):
    before, after = ["Red,A,20,5,1", "Blue,B,15,5,1"], ["Red,A,20,5,1", "Blue,B,20,5,1"]
    assert len(compared(audit, skirmish, before, after, "--exit-code", status=1)) == 2
    assert len(audit.json("diff", "skirmish", "--exit-code", "--faction", "red")) == 1
    assert len(audit.json("diff", "skirmish", "--status", "new,resolved")) == 1
    assert (
        "did you mean resolved" in audit("diff", "skirmish", "--status", "resolve", status=2).stderr
    )


def test_a_partial_cost_is_marked_and_an_empty_filter_says_so(audit, skirmish):
    compared(audit, skirmish, ["Red,A,15,5,1"], ["Red,A,15,5,1,fly"])
    assert "computed 15 -> 15*" in audit("diff", "skirmish").stdout
    assert "15*" in audit("history", "skirmish", "A").stdout
    assert "passes the filter" in audit("diff", "skirmish", "--status", "new").stdout


def test_one_editions_saved_fit_is_not_used_on_the_other_unasked(audit, tmp_path):
    eleventh = Path(__file__).parents[2] / "docs" / "sheets" / "wh40k.csv"
    header, *rows = eleventh.read_text().splitlines()
    tenth = tmp_path / "tenth.csv"
    tenth.write_text("\n".join([f"edition,{header}", *(f"10,{row}" for row in rows)]))
    assert "--formula 10e" in audit("diff", "wh40k", tenth, eleventh, status=2).stderr
    assert audit.json("diff", "wh40k", f"{tenth}@10e", eleventh)


def test_markdown_has_counts_and_then_a_table(audit, skirmish):
    compared(audit, skirmish, ["Red,A,15,5,1"], ["Red,A,20,5,1"])
    text = audit("diff", "skirmish", "--format", "markdown").stdout
    assert text.index("1 new.") < text.index("| A | Red | 15 \u2192 20 | 15 |")


fighters = st.tuples(st.sampled_from([10, 15, 25]), st.integers(0, 6), st.integers(0, 2))
armies = st.dictionaries(st.sampled_from("ABCDE"), fighters, min_size=1)
MIRROR = {"new": "resolved", "resolved": "new", "added": "removed", "removed": "added"}


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=25)
@given(first=armies, second=armies)
def test_a_diff_adds_up_mirrors_its_reverse_and_is_empty_with_itself(skirmish, first, second):
    def rows(a, b):
        found = diff(auditor, *sides(auditor, str(Path(folder, a)), str(Path(folder, b))))
        return {row["unit"]: row for row in found.rows.to_dicts()}

    with tempfile.TemporaryDirectory() as folder:
        auditor = Auditor("skirmish", Workspace(Path(folder)))
        for name, army in (("a.csv", first), ("b.csv", second)):
            lines = (f"Red,{unit},{','.join(map(str, stats))}" for unit, stats in army.items())
            Path(folder, name).write_text("\n".join([skirmish.HEADER, *lines]))
        same, forth, back = rows("a.csv", "a.csv"), rows("a.csv", "b.csv"), rows("b.csv", "a.csv")
    assert all(row["status"] == "persisting" and not row["causes"] for row in same.values())
    assert forth.keys() == back.keys()
    for unit, row in forth.items():
        assert back[unit]["status"] == MIRROR.get(row["status"], row["status"])
        assert back[unit]["causes"] == row["causes"]
        assert back[unit]["parts"] == [-points for points in row["parts"]]
        if unit in first and unit in second:
            assert sum(row["parts"]) == row["computed_after"] - row["computed_before"]


@given(st.lists(st.integers(-(10**6), 10**6).map(lambda n: n / 3000)))
def test_printed_parts_add_up_to_the_printed_total(points):
    shares = apportioned(points)
    assert sum(shares) == pytest.approx(sum(points), abs=0.00501)
    assert shares == pytest.approx(points, abs=0.0101)


@pytest.mark.parametrize(
    ("game", "before", "after", "causes"),
    [
        ("epic", "sm2", "gold", {"points", "stats"}),
        ("epic", "sm2@gw", "sm2@amended", {"formula"}),
        ("epic", "sm2@gw", "gold@amended", {"points", "stats", "formula"}),
        ("heroscape", "printed@yace", "official@hedonic", {"points", "formula"}),
    ],
)
def test_real_diffs_name_their_causes_and_add_up(audit, game, before, after, causes):
    rows = audit.json("diff", game, before, after)
    assert {cause for row in rows for cause in row["causes"]} == causes
    for row in (row for row in rows if None not in (row["computed_before"], row["computed_after"])):
        moved = row["computed_after"] - row["computed_before"]
        assert sum(row["parts"]) == pytest.approx(moved, abs=1e-5)
        assert not any("the formula changed" in change for change in row["changes"])
