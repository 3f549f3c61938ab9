from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from catalog.epic.importer import IMPORTER
from schemas.errors import AuditError

HEADER = "faction,card,points,model,count,type,move,save,caf,morale,weapons,abilities,hq"
RIFLES = "Rifles,6,infantry,10cm,none,+2,2+,Bolters: 50cm 1d 5+ 0,"
MULE = "Mule,3,vehicle,25cm,4+,0,2+,,Transport 2"
MODELS = """faction,model,type,move,save,caf,morale,weapons,abilities
Ash,Rifles,infantry,10cm,none,+2,2+,Bolters: 50cm 1d 5+ 0,
,Mule,vehicle,25cm,4+,0,2+,,Transport 2
"""
STARTER = (Path(__file__).parents[3] / "docs/sheets/epic.csv").read_text().splitlines()


def flat(*rows):
    return IMPORTER.read({"army.csv": "\n".join([HEADER, *rows]).encode()})


def tables(*cards, models=MODELS):
    text = "\n".join(["faction,card,points,models,hq", *cards])
    return IMPORTER.read({"cards.csv": text.encode(), "models.csv": models.encode()})


def exported(catalogue):
    sheets = IMPORTER.sheets(catalogue).items()
    return IMPORTER.read({f"{name}.csv": sheet.write_csv().encode() for name, sheet in sheets})


def test_a_cards_rows_may_repeat_its_points_or_leave_them_blank():
    repeated = flat(f"Ash,Platoon,250,{RIFLES},", f"Ash,Platoon,250,{MULE},")
    blank = flat(f"Ash,Platoon,,{RIFLES},", f"Ash,Platoon,250,{MULE},")
    assert repeated.snapshot == blank.snapshot
    assert blank["units"]["unit_id", "published"].rows() == [("ash/platoon", 250)]


def test_a_cost_of_zero_is_published_and_an_empty_one_is_not():
    catalogue = flat(f"Ash,A,0,{RIFLES},", f"Ash,B,,{RIFLES},")
    assert catalogue["units"]["published"].to_list() == [0, None]


def test_both_forms_give_the_same_catalogue():
    rows = [f"Ash,Company,750,{RIFLES},", f"Ash,Company,,{MULE},no", f"Ash,Company,,{MULE},yes"]
    listed = tables("Ash,Company,750,6 x Rifles; 3 mule,3x Mule")
    assert flat(*rows).snapshot == listed.snapshot
    assert listed["models"]["model", "count", "hq_count"].rows() == [
        ("Mule", 3, 3),
        ("Rifles", 6, 0),
    ]


def test_cells_that_a_workbook_has_made_numbers_read_the_same():
    numbers = flat("Ash,A,250,Mule,3.0,Vehicle,25,4,0,2,,transport 2,")
    assert numbers.snapshot == flat(f"Ash,A,250,{MULE},").snapshot


@settings(max_examples=8)
@given(st.permutations(STARTER[1:]))
def test_row_order_changes_no_snapshot(rows):
    assert flat(*rows).snapshot == flat(*STARTER[1:]).snapshot


@pytest.mark.parametrize(
    ("second", "message"),
    [
        (f"Ash,A,200,{RIFLES},", 'row 3, points: is "200", but row 2 of the same card has "250"'),
        (f"Ash,A,250,{MULE},", 'row 3, model: "Mule" is already on this card in row 2'),
        (f"Ash,A,250,{MULE.replace('4+', '3+')},yes", 'row 3, model: "Mule" is given different'),
        (f"Ash,a,250,{RIFLES},", 'row 3, card: is "a", but row 2'),
        (f"Ash,,250,{RIFLES},", "row 3, card: is empty"),
    ],
)
def test_rows_that_repeat_or_conflict_are_never_merged(second, message):
    with pytest.raises(AuditError, match=message):
        flat(f"Ash,A,250,{MULE},", second)


def test_every_bad_cell_is_reported_at_once():
    with pytest.raises(AuditError) as error:
        flat("Ash,A,2.9,Tank,0,boat,fast,9+,,7+,Gun: 1d 4+ 0; Other: 5cm 1d 4+ 1,,maybe")
    columns = [line.split(", ")[2].split(":")[0] for line in str(error.value).splitlines()[1:]]
    wanted = ["points", "count", "type", "move", "save", "caf", "morale", "weapons", "weapons"]
    assert sorted(columns) == sorted([*wanted, "hq"])


@pytest.mark.parametrize(
    ("cards", "models", "message"),
    [
        (["Ash,A,1,6 x Rifle,"], MODELS, "cards.csv, row 2, models: .* did you mean Rifles"),
        (["Tin,A,1,6 x Rifles,"], MODELS, "not in the models table for this faction"),
        (["Ash,A,1,2.5 x Rifles,"], MODELS, "is not a whole number"),
        (["Ash,A,1,,"], MODELS, "models: is empty"),
        (["Ash,A,1,Mule,", "Ash,A,1,Mule,"], MODELS, "row 3, id: .* is already in"),
        (["Ash,A,1,Mule,"], MODELS + MODELS.splitlines()[1], "models.csv, row 4, model"),
    ],
)
def test_tables_are_checked_against_each_other(cards, models, message):
    with pytest.raises(AuditError, match=message):
        tables(*cards, models=models)


def test_an_export_writes_a_shared_model_once():
    catalogue = flat(f"Ash,A,1,{MULE},", f"Ash,B,2,{MULE},", f"Ash,B,2,{RIFLES},yes")
    sheets = IMPORTER.sheets(catalogue)
    assert sheets["models"]["model"].to_list() == ["Mule", "Rifles"]
    assert sheets["cards"].rows() == [
        ("Ash", "A", 1, "3 x Mule", None, "ash/a"),
        ("Ash", "B", 2, "3 x Mule", "6 x Rifles", "ash/b"),
    ]
    assert exported(catalogue).snapshot == catalogue.snapshot


def test_models_that_share_only_a_name_stay_apart_through_an_export():
    catalogue = flat(f"Ash,A,1,{MULE},", f"Ash,B,2,{MULE.replace('25cm', '30+2D6cm')},")
    assert IMPORTER.sheets(catalogue)["models"]["model", "name", "move"].rows() == [
        ("Mule", None, "25cm"),
        ("Mule (2)", "Mule", "30+2D6cm"),
    ]
    assert exported(catalogue).snapshot == catalogue.snapshot


@pytest.mark.parametrize("name", ["2x Gun", "Gun x2", "2 Guns"])
def test_a_count_in_a_weapons_name_is_refused_and_not_dropped(name):
    with pytest.raises(AuditError, match=f'row 2, weapons: "{name}" has a count in its name'):
        flat(f"Ash,Tank,150,Tank,3,vehicle,20cm,3+,+2,3+,{name}: 75cm 2d 5+ -2,,")


def test_a_weapon_that_spilled_into_the_abilities_is_refused():
    with pytest.raises(AuditError, match=r"row 2, abilities: .* holds a weapon line"):
        flat("Ash,Tank,150,Tank,3,vehicle,20cm,3+,+2,3+,G: 75cm 1d 4+ -1,H: 75cm 1d 4+ -1,")
