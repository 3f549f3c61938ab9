import polars as pl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from audits.tiers import agreement, with_findings
from catalog.sheets.tier_lists import read_tier_lists
from schemas.errors import AuditError


@pytest.fixture
def sheet(tmp_path):
    def read(text, score=None, encoding="utf-8"):
        (tmp_path / "tiers.csv").write_text(text, encoding)
        return read_tier_lists(tmp_path / "tiers.csv", score)

    return read


def shares(found, figure="agreement"):
    return dict(found.orders.select("order", figure).rows())


def findings(*rows):
    columns = ["unit_id", "faction", "unit", "published", "computed"]
    return pl.DataFrame(rows, columns, orient="row")


def test_the_tyranid_figures_are_the_papers(shared):
    path = shared / "cases" / "tyranids-2026-10.csv"
    lists, paper = read_tier_lists(path), pl.read_csv(path)
    units = lists.units.with_columns(published=paper["points"], computed=paper["pattern"] * 1.0)
    found = agreement(lists, units)
    rounded = {name: round(100 * share, 1) for name, share in shares(found).items()}
    assert [rounded[name] for name in ("ledger_rank", "cheaper first", "row order")] == [
        77.7,
        42.1,
        51.0,
    ]
    ledger = found.by_list.filter(order="ledger_rank")["agreement"]
    assert ledger.to_list() == pytest.approx([0.804, 0.810, 0.773, 0.745, 0.753], abs=5e-4)
    assert shares(found, "spearman")["ledger_rank"] == pytest.approx(0.72, abs=0.005)
    assert shares(found, "spearman")["row order"] == pytest.approx(0.01, abs=0.005)
    assert shares(found, "gain_se")["row order"] == pytest.approx(0.065, abs=0.005)
    assert found.ceiling_consensus == pytest.approx(0.89, abs=0.005)
    assert rounded["underpriced first"] < rounded["blend"] < rounded["log blend"] < 77.7
    assert found.weights["agreement"].is_sorted(descending=True)


def test_a_tie_is_wrong_and_an_f_is_left_out_unless_asked_for(sheet):
    lists = sheet("unit,Ann,score\na,S,2\nb,A,2\nc,A,1\nd,F,9\n")
    assert shares(agreement(lists, lists.units))["score"] == 1 / 2
    assert shares(agreement(lists, lists.units, with_f=True))["score"] == 1 / 5
    assert shares(agreement(lists, lists.units, lower_is_better=True))["score"] == 0


def test_the_log_blend_multiplies_value_by_the_bargain(sheet):
    lists = sheet("unit,Ann,value\na,S,1.0\nb,A,1.5\nc,B,4\n", "Value")
    units = lists.units.with_columns(published=100, computed=pl.Series([200.0, 100, 30]))
    found = shares(agreement(lists, units))
    assert (found["value"], found["log blend"], found["underpriced first"]) == (0, 1, 1)


def test_a_score_that_can_be_negative_has_no_log_blend(sheet):
    lists = sheet("unit,Ann,score\na,S,1\nb,A,-1\nc,B,\n")
    found = agreement(lists, lists.units.with_columns(published=100, computed=90.0))
    assert shares(found, "units") == {
        **dict.fromkeys(("underpriced first", "overpriced first", "cheaper first", "row order"), 3),
        **dict.fromkeys(("score", "blend"), 2),
    }


def test_a_sheet_as_people_save_it_reads_as_a_clean_one(sheet):
    clean = sheet("unit,Ann,Bo,score\nKhârn,S,A+,1.5\nb,B-,,2\n")
    text = (
        "My tiers;;;;\r\n Name ;Ann;notes;Bo;score\r\n"
        "Khârn;s;a fine one;A + tier;1,5E+00\r\n;;;;\r\nb;b\u2013;;\u00b7;2\r\n"
    )
    messy = sheet(text, encoding="cp1252")
    assert messy.units.equals(clean.units)
    assert messy.grades.equals(clean.grades)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("unit,Ann\na,S\nb,A\nc,Q\n", 'tiers.csv, row 4, Ann: "Q" is not a tier letter'),
        ("unit,Ann\na,S\nA,B\n", 'row 3, unit: "A" is also in row 2'),
        ("unit,Ann,Ann\na,S,S\n", "row 1, Ann: is given twice"),
        ("unit,Ann\na,S\nb, the,A\nc,A\n", "row 3: has 3 cells"),
        ("unit,Ann,rank\na,S,first\n", 'row 2, rank: "first" is not a number'),
        ("unit;Ann;score\na;S;1,5\nb;A;1.250\n", 'row 3, score: "1.250" could be thousands'),
        ("unit;Ann;score\na;S;1,250\n", "could be thousands"),
        ("unit,points\na,5\n", "no column holds tier letters"),
        ("who,Ann\na,S\n", "no header row"),
        ("unit,Ann\n" + "".join(f"u{n},S\n" for n in range(2001)), "limit of 2,000 units"),
        ("unit,Ann\na,S\nb,S\n", "nothing to compare"),
    ],
    ids=lambda text: text[:24],
)
def test_a_faulty_sheet_is_refused_with_the_place(sheet, text, message):
    with pytest.raises(AuditError, match=message):
        lists = sheet(text)
        agreement(lists, lists.units)


def test_a_shared_name_comes_from_the_sheets_own_army_and_strays_are_explained(sheet):
    lists = sheet("unit,Ann\nLICTOR,S\nGargoyles,A\nLicto,B\nHarpy,C\n")
    catalogue = findings(
        ("1", "Cults", "Gargoyles", 85, 1.0),
        ("2", "Tyranids", "Gargoyles", 80, 55.0),
        ("3", "Tyranids", "Lictor [Legends]", 60, 91.0),
        ("4", "Tyranids", "Harpy", 185, None),
    )
    assert with_findings(lists, catalogue, None).select("unit_id", "reason").rows() == [
        ("3", None),
        ("2", None),
        (None, "no unit has this name; the nearest is Lictor [Legends]"),
        ("4", "the formula cannot price it"),
    ]
    assert with_findings(lists, catalogue, "cults")["unit_id"].to_list() == [None, "1", None, None]
    with pytest.raises(AuditError, match="none of the sheet's units has a finding"):
        with_findings(lists, catalogue.tail(1), None)


CELLS = st.sampled_from(["", "S", "a", "B+", "F", "-", "1", "0", "-2,5", "x", '"', "1e9", "50%"])


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.lists(st.sampled_from("SAF-"), min_size=2, max_size=2), max_size=5),
    st.lists(CELLS, min_size=5),
)
def test_any_sheet_gives_shares_or_a_message(sheet, grades, scores):
    rows = (f"u{n};{';'.join(row)};{scores[n]}\n" for n, row in enumerate(grades))
    try:
        lists = sheet("unit;Ann;Bo;score\n" + "".join(rows))
        found = agreement(lists, lists.units.with_columns(published=50, computed=-3.0))
    except AuditError:
        return
    assert found.orders["agreement"].is_between(0, 1).all()
