import csv
import io
from itertools import pairwise
from pathlib import Path

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from catalog.wh40k import stats
from catalog.wh40k.importer import IMPORTER
from schemas.errors import AuditError
from schemas.wh40k import MAX_NESTING
from tests.catalog.battlescribe.builder import as_xml, catalogue, link
from tests.catalog.wh40k.datasheets import ARMY, gun, hero

STARTER = (Path(__file__).parents[3] / "docs" / "sheets" / "wh40k.csv").read_text()
ROW = {"unit": "Scout", "points": "50", "M": '6"', "T": "4", "Sv": "3+", "W": "2", "Ld": "6+"}
ROW |= {"OC": "1", "weapon": "Rifle", "range": '24"', "A": "2", "skill": "3+", "S": "4"}
ROW |= {"AP": "-1", "D": "1"}


def typed(*changes):
    rows = [ROW | change for change in changes]
    stream = io.StringIO()
    writer = csv.DictWriter(stream, list({key: None for row in rows for key in row}))
    writer.writeheader()
    writer.writerows(rows)
    return IMPORTER.read({"army.csv": stream.getvalue().encode()})


def exported(found):
    return {f"{name}.csv": it.write_csv().encode() for name, it in IMPORTER.sheets(found).items()}


@pytest.fixture(scope="module")
def starter():
    return IMPORTER.read({"wh40k.csv": STARTER.encode()})


def test_the_starter_sheet_has_sizes_options_and_a_leader(starter):
    wardens = {
        name: it.filter(unit_id="cinder-guard/ash-wardens") for name, it in starter.tables.items()
    }
    assert wardens["prices"].select("item", "points").rows() == [
        ("5 models", 90),
        ("6-10 models", 180),
    ]
    assert dict(wardens["weapons"].select("weapon", "carried").rows()) == {
        "Combat Knife": 4,
        "Ember Pistol": 1,
        "Ember Rifle": 4,
        "Furnace Maul": 1,
        "Slag Cannon": 0,
    }
    assert wardens["limits"].select("option", "most").rows() == [("Warden: Slag Cannon", 1)]
    assert starter["leads"]["bodyguard"].to_list() == ["Ash Wardens"]
    assert starter.formula == "11e"


def test_the_order_of_rows_changes_nothing(starter):
    header, *lines = STARTER.splitlines()
    backwards = "\n".join([header, *reversed(lines)]).encode()
    assert IMPORTER.read({"wh40k.csv": backwards}).snapshot == starter.snapshot


def test_stats_that_a_workbook_turned_into_numbers_read_the_same():
    bare = {"M": "6", "Sv": "3", "Ld": "6", "range": "24", "skill": "3.0", "AP": "1", "A": "2.0"}
    assert typed(bare).snapshot == typed({}).snapshot


def test_a_row_with_no_unit_continues_the_one_above():
    knife = {"weapon": "Knife", "range": "melee"}
    assert typed({}, knife | {"unit": ""}).snapshot == typed({}, knife).snapshot


def test_a_weapon_may_shoot_and_fight_under_one_name():
    found = typed({}, {"range": "Melee"})
    assert found["weapons"].select("profile", "carried").rows() == [
        ("Rifle - Melee", 1),
        ("Rifle - Ranged", 1),
    ]


def test_a_save_may_be_limited():
    found = typed({"invulnerable": "5+ against ranged attacks", "rules": "Feel No Pain 6+"})
    assert found["models"].row(0)[-4:] == (5, "ranged", 6, None)


def test_a_sheet_of_the_tenth_edition_is_priced_by_that_editions_formula():
    assert typed({"edition": "10th"}).formula == "10e"


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ([{"Sv": "9+"}], r'row 2, save: "9\+" is not between 1 and 7'),
        ([{"T": ""}], "row 2, toughness: is empty"),
        ([{"skill": ""}], "row 2, skill: is empty"),
        ([{"points": "2.9"}], "row 2, points: .* not a whole number"),
        ([{"models": "201"}], "row 2, models: .* limit of 200"),
        ([{"A": "1000D6"}], "row 2, attacks: .* 1 to 100 dice"),
        ([{"weapon keywords": "Sustained Hits"}], "has Sustained Hits without its number"),
        ([{"sizes": "ten"}], "row 2, sizes: .* write it like 10: 160"),
        ([{}, {}], 'row 3, weapon: "Rifle" is listed twice'),
        ([{}, {"weapon": "Axe", "points": "55"}], 'row 3, points: "55" differs from "50" in row 2'),
        ([{}, {"weapon": "Axe", "replaces": "Bow"}], 'row 3, replaces: "Bow" is not a default'),
        ([{"models": "5", "max": "1"}], "row 2, replaces: is empty, but only an option has"),
        ([{"weapon points": "10"}], "row 2, replaces: is empty, but only an option has"),
        (
            [{"edition": "10"}, {"unit": "Spy", "edition": "11"}],
            "row 3, edition: .* file of its own",
        ),
    ],
)
def test_a_bad_cell_is_named_with_its_row_and_column(changes, message):
    with pytest.raises(AuditError, match=message):
        typed(*changes)


def test_a_sheet_with_no_weapons_is_told_so():
    with pytest.raises(AuditError, match=r"^army.csv, row 1, weapon: is missing"):
        IMPORTER.read({"army.csv": b"unit,models,M,T,Sv,W,Ld,OC\nScout,5,6,4,3,2,6,1"})


@given(st.text("0123456789Dd+-\"' /NAmele*", max_size=8))
def test_a_stat_is_read_or_refused_with_a_reason(text):
    for parse in (*stats.MODEL_STATS.values(), *stats.WEAPON_STATS.values()):
        try:
            value = parse(text)
        except ValueError as error:
            assert str(error).startswith(("is ", "must "))
        else:
            assert value is None or parse(str(value)) == value


def test_an_export_imports_back_to_the_same_snapshot(starter):
    faulty = catalogue(
        "Other", hero(gun("Rifle", S="?"), link("Lost"), name="Odd"), link("Gone"), links=["X"]
    )
    for found in (starter, IMPORTER.read(as_xml(ARMY, faulty))):
        assert IMPORTER.read(exported(found)).snapshot == found.snapshot


def test_a_cost_that_is_edited_in_an_export_changes_the_price_list_too(starter):
    files = exported(starter)
    files["units.csv"] = files["units.csv"].replace(b",90,", b",95,")
    assert dict(IMPORTER.read(files)["prices"].select("item", "points").rows())["5 models"] == 95


@pytest.mark.parametrize(
    ("sheet", "old", "new", "message"),
    [
        (
            "equipment",
            b"Tracks,1",
            b"Wheels,1",
            '"Wheels" is not among the weapons of Kiln Crawler',
        ),
        ("options", b"Warden,,model", b"Warden,Warden,model", "parent: leads in a circle"),
        ("models", b"Warden Prime,6", b"Warden,6", 'model: "Warden" is already in row'),
        ("keywords", b"cinder-guard/kiln", b"kiln", '"kiln-crawler" is not in units'),
    ],
)
def test_an_edit_that_breaks_an_export_is_refused(starter, sheet, old, new, message):
    files = exported(starter)
    files[f"{sheet}.csv"] = files[f"{sheet}.csv"].replace(old, new)
    with pytest.raises(AuditError, match=message):
        IMPORTER.read(files)


@pytest.mark.parametrize(
    ("printed", "columns"),
    [
        ({"weapon": "2x Rifle"}, {"count": "2"}),
        ({"weapon": "Rifle (x2) [LETHAL HITS]"}, {"count": "2", "weapon keywords": "Lethal Hits"}),
        ({"rules": "Invulnerable Save 4+"}, {"invulnerable": "4+"}),
        ({"rules": "4+ invulnerable save"}, {"invulnerable": "4+"}),
        ({"abilities": "Invulnerable Save: 4+"}, {"invulnerable": "4+"}),
        ({"abilities": "Feel No Pain 5+"}, {"rules": "Feel No Pain 5+"}),
        ({"rules": "deepstrike"}, {"rules": "Deep Strike"}),
        ({"abilities": "Scouts 6"}, {"rules": "Scouts 6"}),
    ],
)
def test_a_datasheet_may_be_typed_as_it_is_printed(printed, columns):
    assert typed(printed).snapshot == typed(columns).snapshot != typed({}).snapshot


def test_a_misspelt_rule_is_refused_and_not_ignored():
    with pytest.raises(AuditError, match="did you mean Infiltrators"):
        typed({"rules": "Infiltraters"})


def test_profiles_in_brackets_are_one_weapon():
    brackets = typed({"weapon": "Plasma (standard)"}, {"weapon": "Plasma (supercharge)"})
    hyphens = typed({"weapon": "Plasma - standard"}, {"weapon": "Plasma - supercharge"})
    assert brackets.snapshot == hyphens.snapshot


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        (
            "prices.csv",
            b"5 models,5,5,1,",
            b"5 models,5,5,1,70",
            "differs from the 70 of its smallest size",
        ),
        ("keywords.csv", b"Ash Wardens,Infantry", b"Kiln Crawler,Fly", "is that of Ash Wardens"),
    ],
)
def test_edits_to_an_export_that_contradict_each_other_are_refused(
    starter, file, old, new, message
):
    files = exported(starter)
    with pytest.raises(AuditError, match=message):
        IMPORTER.read(files | {file: files[file].replace(old, new)})


def test_an_export_edited_to_another_edition_takes_its_formula(starter):
    files = exported(starter)
    files["units.csv"] = files["units.csv"].replace(b",11,", b",10,")
    assert (starter.formula, IMPORTER.read(files).formula) == ("11e", "10e")


def test_options_nested_past_the_limit_are_refused_when_they_are_imported(starter):
    def nested(levels):
        options = IMPORTER.sheets(starter)["options"]
        group = options.filter(kind="group").row(0, named=True)
        parents = [None, *(f"level {n}" for n in range(levels))]
        chain = [group | {"parent": above, "option": name} for above, name in pairwise(parents)]
        sheet = pl.concat([options, pl.DataFrame(chain, options.schema)]).write_csv()
        return IMPORTER.read(exported(starter) | {"options.csv": sheet.encode()})

    assert nested(MAX_NESTING)["options"].height == starter["options"].height + MAX_NESTING
    with pytest.raises(AuditError, match=f"parent: .* past {MAX_NESTING} levels"):
        nested(MAX_NESTING + 1)


def test_a_dash_in_an_optional_column_is_an_empty_cell():
    dashes = dict.fromkeys(["replaces", "max", "count", "abilities", "transport", "sizes"], "-")
    assert typed(dashes).snapshot == typed({}).snapshot
