import pytest

from catalog.heroscape.importer import IMPORTER
from schemas.errors import AuditError

HEADER = "name,type,life,figures,move,range,attack,defense,points,powers,special_attack\n"
FOX = "Fox,unique hero,3,1,6,1,3,2,60"


def read(*rows, header=HEADER, **sheets):
    files = {"mine": header + "\n".join(rows), **sheets}
    return IMPORTER.read({f"{name}.csv": text.encode() for name, text in files.items()})


def exported(catalogue):
    sheets = IMPORTER.sheets(catalogue).items()
    return IMPORTER.read({f"{name}.csv": frame.write_csv().encode() for name, frame in sheets})


def test_a_hero_needs_only_a_name_a_type_and_five_stats():
    catalogue = read(
        "Fox,Unique Hero,3,6,1,3,2", header="Card,Type,Life,Move,Range,Attack,Defence\n"
    )
    unit = catalogue["units"].row(0, named=True)
    assert (unit["unit_id"], unit["faction"], unit["figures"]) == ("fox", "Custom", 1)
    assert unit["published"] is unit["height"] is unit["size"] is None
    assert catalogue["powers"].is_empty()


def test_order_letter_case_and_column_of_powers_change_no_snapshot():
    owl = "Owl,common squad,1,3,6,1,2,2,40,,"
    one = read(f"{FOX},Flying; Vanish 9,R5 A4", owl)
    other = read(owl, f"{FOX},r5 a4; VANISH 9; flying,")
    assert one.snapshot == other.snapshot


def test_a_faction_typed_in_several_ways_is_one_faction():
    rows = [
        f"{name},unique hero,3,1,6,1,3,2,60,,,{name[1:]}" for name in ("1UTGAR", "2Utgar", "3Utgar")
    ]
    catalogue = read(*rows, header=HEADER.replace("\n", ",general\n"))
    assert set(catalogue["units"]["faction"]) == {"Utgar"}


def test_a_powers_sheet_describes_a_name_once_and_outranks_official_cards():
    glossary = "power,effect\nSlip N,d20 N+ saves\nFrenzy,d20 11+ extra turn\n"
    powers = read(f"{FOX},Slip 14; frenzy,", powers=glossary)["powers"]
    assert powers.select("power", "d20").rows() == [
        ("Frenzy", "11+ extra turn"),
        ("Slip 14", "14+ saves"),
    ]


def test_a_price_list_gives_cards_their_points():
    catalogue = read("Fox,unique hero,3,1,6,1,3,2,,,", prices="name,points\nfox,75 pts\n")
    assert catalogue["units"]["published"].to_list() == [75]


def test_an_export_imports_back_even_when_one_name_has_two_meanings():
    catalogue = read(
        f"{FOX},Spit: R5 A2; Mystery; R4 12+ destroys; R2 9+ wounds,R5 A4",
        "Owl,unique squad,2,3,6,1,2,2,,Spit: R6 A2; Flying: aura; Mystery: counter,R1 19+ kills",
        "=1+1,common hero,1,1,6,1,2,2,10,Flying; d20 9+ saves,R3 A3 area",
    )
    assert exported(catalogue).snapshot == catalogue.snapshot


def test_cards_with_no_powers_import_back():
    catalogue = read(f"{FOX},,")
    assert exported(catalogue).snapshot == catalogue.snapshot


@pytest.mark.parametrize(
    ("row", "sheets", "problem"),
    [
        ("Fox,unique hero,3,1,6,1,,2,60,,", {}, "mine.csv, row 2, attack: is empty"),
        ("Fox,unique hero,3,1,6,1,3,2,2.9,,", {}, 'points: "2.9" is not a whole number'),
        ("Fox,unique hero,0,1,6,1,3,2,60,,", {}, "life: 0 is not between 1 and 50"),
        ("Fox,villain,3,1,6,1,3,2,60,,", {}, 'type: "villain" is not one of unique hero'),
        ("Fox,unique hero,3,2,6,1,3,2,60,,", {}, "figures: a hero is one figure"),
        ("Fox,common squad,1,,6,1,3,2,60,,", {}, "figures: is empty"),
        (f"{FOX},,\n{FOX},,", {}, "row 3, id: .* is already in mine.csv, row 2"),
        (f"{FOX},Flying; flying,", {}, '"Flying" is on the card twice'),
        (f"{FOX},Vanish 25,", {}, "powers: .* a d20 rolls 1 to 20"),
        (f"{FOX},,R5 x3", {}, 'special_attack: "R5 x3" needs its attack'),
        (f"{FOX},,", {"prices": "name,points\nFix,5"}, "not among the cards; did you mean Fox"),
        (f"{FOX},,", {"prices": "name,points\nFox,5"}, "has its points already"),
        (f"{FOX},,", {"powers": "power,effect\nA,aura\na,counter"}, "described twice"),
        (f"{FOX},,", {"powers": "power,effect\nA: B,aura"}, "which end a name"),
        ("", {"prices": "name,points\nFox,5"}, "needs the columns name, type, life"),
    ],
)
def test_a_bad_sheet_says_where_and_what(row, sheets, problem):
    with pytest.raises(AuditError, match=problem):
        read(row, **sheets)
