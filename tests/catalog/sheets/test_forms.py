import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from schemas.errors import AuditError
from tests.skirmish.game import GAME

HEADER = "faction,name,points,move,attack,trick"


def read(*lines):
    return GAME.importer.read({"army.csv": "\n".join(lines).encode()})


def problems(*lines):
    with pytest.raises(AuditError) as refusal:
        read(*lines)
    return str(refusal.value).splitlines()


def test_every_fault_is_reported_at_once_by_file_row_and_column():
    assert problems("Our army", HEADER, "Red,A,2.9,99,1,", "", "Red,B,5,,x,", "Red,A,5,1,1,") == [
        "5 problems",
        'army.csv, row 3, points: "2.9" is not a whole number',
        "army.csv, row 3, move: 99 is not between 0 and 30",
        "army.csv, row 5, move: is empty, and needs a value",
        'army.csv, row 5, attack: "x" is not a number',
        'army.csv, row 6, id: "red-a" is already in army.csv, row 3; '
        "remove one, or tell them apart",
    ]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([HEADER, "Red,A,1,000,1,1,fly"], "row 2: has 7 cells, and the header has 6"),
        ([HEADER, "Red,A,5,1"], "row 2: has 4 cells, and the header has 6"),
        ([HEADER, 'Red,"A,5,1,1,', "Red,B,5,1,1,"], "row 2: cannot be read as CSV"),
        (["faction,name,points,move", "Red,A,5,1"], "row 1, attack: is missing"),
        ([f"{HEADER}s", "Red,A,5,1,1,fly"], 'if "tricks" is it, rename that'),
        ([f"{HEADER},Points", "Red,A,5,1,1,,6"], "points: is given twice"),
        ([HEADER.replace(",", ";"), "Red;A;1,000;1;1;"], "could be thousands or a decimal"),
        ([HEADER, "Red,A,5,1,1,#N/A"], "holds the spreadsheet error #N/A"),
        (["a,b", "1,2"], "no header row was found"),
        ([""], "no header row was found"),
        ([HEADER], "no skirmish units were found"),
    ],
)
def test_what_is_ambiguous_is_named_and_never_guessed(lines, message):
    assert message in "\n".join(problems(*lines))


def test_a_million_empty_rows_below_the_table_do_not_count():
    assert read(HEADER, "Red,A,5,1,1,", *[",,,,,"] * 2**20)["units"].height == 1


def test_a_row_may_stop_before_its_optional_cells():
    assert read(HEADER, "Red,A,5,1,1").snapshot == read(HEADER, "Red,A,5,1,1,").snapshot


def test_quotes_inside_a_quoted_cell_keep_their_spaces():
    units = read(HEADER, 'Red,"The ""Big"" , Bad" ,5,1,1,')["units"]
    assert units["unit"].item() == 'The "Big" , Bad'


def test_a_workbook_may_have_notes_and_a_sheet_for_each_army(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "army.xlsx") as book:
        book.add_worksheet("Notes").write(0, 0, "Play-tested in spring")
        for faction in ("Red", "Blue"):
            sheet = book.add_worksheet(faction)
            sheet.write_row(3, 1, HEADER.split(","))
            sheet.write_row(4, 1, [faction, 1812, 5, 1, 1])
    found = GAME.importer.read({"army.xlsx": (tmp_path / "army.xlsx").read_bytes()})
    assert found.snapshot == read(HEADER, "Red,1812,5,1,1,", "Blue,1812,5,1,1,").snapshot


@pytest.mark.parametrize("value", [15, ""])
def test_a_formula_counts_by_its_value_and_is_refused_without_one(tmp_path, value):
    with xlsxwriter.Workbook(tmp_path / "army.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, HEADER.split(","))
        sheet.write_row(1, 0, ["Red", "A", None, 1, 1])
        sheet.write_formula("C2", "=30/2", None, value)
    files = {"army.xlsx": (tmp_path / "army.xlsx").read_bytes()}
    if value:
        assert GAME.importer.read(files)["units"]["published"].item() == 15
    else:
        with pytest.raises(AuditError, match="sheet 1, cell C2: holds a formula"):
            GAME.importer.read(files)


def test_a_cell_merged_down_a_column_belongs_to_each_row(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "army.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([HEADER, "Red,A,5,1,1", "Red,B,5,1,1"]):
            sheet.write_row(number, 0, row.split(","))
        sheet.merge_range("F2:F3", "fly")
    found = GAME.importer.read({"army.xlsx": (tmp_path / "army.xlsx").read_bytes()})
    assert found["units"]["trick"].to_list() == ["fly", "fly"]


@given(st.text("a\u00b2\u00df\u00e9\u00c6\u00f1\u0161\u20ac", min_size=1, max_size=30))
def test_rare_letters_are_never_taken_for_another_encoding(name):
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"):
        content = f"{HEADER}\nRed,\u00e9 {name},5,1,1,".encode(encoding)
        assert GAME.importer.read({"a.csv": content})["units"]["unit"].item() == f"\u00e9 {name}"


@given(st.permutations([f"Red,Fighter {n},{n},{n},1," for n in range(6)]))
def test_row_order_changes_no_snapshot(rows):
    assert read(HEADER, *rows).snapshot == read(HEADER, *sorted(rows)).snapshot


@given(st.binary(max_size=60), st.sampled_from(["a.csv", "a.xlsx", "a.xls", "a.ods"]))
def test_any_bytes_are_a_catalogue_or_a_plain_refusal(content, name):
    try:
        found = GAME.importer.read({name: f"{HEADER}\nRed,A,5,1,1,".encode() + content})
    except AuditError as refusal:
        assert name in str(refusal)
    else:
        assert found["units"].height >= 1


def test_a_column_that_is_not_read_is_named(audit, skirmish):
    skirmish.path.write_text("faction,name,points,move,attack,gimmick\nRed,A,5,1,1,fly")
    notice = audit("price", "skirmish", skirmish.path).stderr
    assert "not read: gimmick. Known too: id, trick." in notice
