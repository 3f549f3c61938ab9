import zipfile

import pytest

NAMES = ["=1+1", "@cmd", "+2", "-x", "'=quoted", "007", "http://example.com", "{=A1}"]


@pytest.mark.parametrize("target", ["folder", "book.xlsx"])
def test_names_stay_text_and_import_back_unchanged(audit, skirmish, tmp_path, target):
    typed = [f"'{name}" if name[0] == "'" else name for name in NAMES]
    first = skirmish.add("v1", *(f"Red,{name},5,1,1,,{n}" for n, name in enumerate(typed)))
    audit("export", "skirmish", "--to", path := tmp_path / target)
    again = audit.json("import", "skirmish", path)[0]
    assert again["snapshot"] == first["snapshot"]
    assert {row["unit"] for row in audit.json("run", "skirmish")} == set(NAMES)
    if path.is_dir():
        assert ",'=1+1," in (path / "fighters.csv").read_text("utf-8")
    else:
        assert b"<f" not in zipfile.ZipFile(path).read("xl/worksheets/sheet1.xml")


def test_findings_in_csv_and_markdown_keep_names_as_text(audit, skirmish):
    skirmish.add("v1", "Red,=1+1,5,1,1", "Red,<b>|*x*,5,1,1")
    assert ",'=1+1," in audit("run", "skirmish", "--format", "csv").stdout
    assert r"\<b\>\|\*x\*" in audit("run", "skirmish", "--format", "markdown").stdout


def test_an_export_never_overwrites_edits_unasked(audit, skirmish, tmp_path):
    skirmish.add("v1", "Red,A,5,1,1")
    (path := tmp_path / "mine.xlsx").write_bytes(b"my edits")
    assert "--force" in audit("export", "skirmish", "--to", path, status=2).stderr
    assert path.read_bytes() == b"my edits"
    audit("export", "skirmish", "--to", path, "--force")
    assert zipfile.is_zipfile(path)


def test_a_forced_export_leaves_no_table_of_the_one_before(audit, skirmish, tmp_path):
    first = skirmish.add("v1", "Red,A,5,1,1")
    (folder := tmp_path / "out").mkdir()
    (folder / "faults.csv").write_text("unit_id,file,field,text,problem,correction\n,,,,Old,\n")
    audit("export", "skirmish", "--to", folder, "--force")
    assert audit.json("import", "skirmish", folder)[0]["snapshot"] == first["snapshot"]
