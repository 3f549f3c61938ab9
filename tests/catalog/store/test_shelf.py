import json
import shutil

import pytest

from catalog.store import built_in
from catalog.store.workspace import MARKER, Workspace


def names(audit):
    return [row["version"] for row in audit.json("versions", "skirmish")]


def default(audit):
    return audit.json("run", "skirmish")[0]["version"]


def test_a_label_keeps_its_older_versions(audit, skirmish):
    results = [skirmish.add("x", f"Red,A,{points},5,1")["result"] for points in (5, 5, 10, 5)]
    assert results == ["added", "unchanged", "added", "added"]
    assert names(audit) == ["x~2", "x~1", "x"]
    assert audit.json("run", "skirmish", "--version", "x~1")[0]["published"] == 10


def test_a_version_is_found_by_its_id_and_a_misspelt_one_gets_the_nearest(audit, skirmish):
    snapshot = skirmish.add("spring", "Red,A,5,5,1")["snapshot"]
    skirmish.add("autumn", "Red,A,10,5,1")
    assert audit.json("run", "skirmish", "--version", snapshot[:6])[0]["version"] == "spring"
    assert "did you mean spring?" in audit("run", "skirmish", "--version", "sprng", status=2).stderr


def test_the_default_is_the_newest_of_the_series_last_imported(audit, skirmish):
    skirmish.add("ours", "Red,A,5,5,1")
    audit("import", "skirmish", skirmish.write("Red,B,5,5,1"), "--series", "other")
    assert default(audit) == "list"
    assert "first version of the series" in audit("diff", "skirmish", status=2).stderr
    assert skirmish.add("ours", "Red,A,5,5,1")["result"] == "unchanged"
    assert default(audit) == "ours"


def test_edit_run_diff_just_works(audit, skirmish, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "army").mkdir()
    skirmish.path = tmp_path / "army" / "list.csv"
    for points in (15, 20):
        skirmish.write(f"Red,A,{points},5,1")
        audit("run", "skirmish", "--version", "army")
    assert [row["changes"] for row in audit.json("diff", "skirmish")] == [["points 15 -> 20"]]


def test_an_edit_to_a_built_in_catalogue_can_be_diffed_too(audit, monkeypatch, tmp_path):
    monkeypatch.setattr(built_in, "DATA", shutil.copytree(built_in.DATA, tmp_path / "data"))
    audit("run", "epic")
    cards = built_in.DATA / "epic" / "sm2" / "cards.csv"
    cards.write_bytes(cards.read_bytes().replace(b",650,", b",850,"))
    (row,) = audit.json("diff", "epic", "--status", "resolved")
    assert row["changes"] == ["points 650 -> 850"]
    assert [row["version"] for row in audit.json("versions", "epic")] == ["sm2~1", "sm2", "gold"]


def test_a_bad_file_and_a_priced_one_store_nothing(audit, skirmish, workspace):
    audit("import", "skirmish", skirmish.write("Red,A,2.9,5,1"), status=2)
    audit("price", "skirmish", skirmish.write("Red,A,5,5,1"))
    assert not workspace.exists()


@pytest.mark.parametrize("label", ["../../escape", "/absolute", "a b's; drop", "v1@x"])
def test_no_label_escapes_the_workspace(audit, skirmish, workspace, label):
    skirmish.add(label, "Red,A,5,5,1")
    assert skirmish.sql("select version from units") == [(label,)]
    assert audit.json("diff", "skirmish", label, f"{label}@plain")[0]["status"] == "persisting"
    assert len(list((workspace / "versions" / "skirmish").glob("*.json"))) == 1
    assert {path.name for path in workspace.parent.iterdir()} == {"workspace", "list.csv"}


@pytest.mark.parametrize("label", ["", "x~1", "a\nb", "x" * 101])
def test_a_label_that_could_not_be_asked_for_is_refused(audit, skirmish, label):
    refusal = audit("import", "skirmish", skirmish.write("Red,A,5,5,1"), "--label", label, status=2)
    assert "cannot be a label" in refusal.stderr


def test_an_import_follows_one_made_on_a_fast_clock(audit, skirmish, workspace):
    skirmish.add("x", "Red,A,5,5,1")
    (file,) = (workspace / "versions" / "skirmish").iterdir()
    ahead = dict.fromkeys(("imported", "date"), "2999-01-01T00:00:00Z")
    file.write_text(json.dumps(json.loads(file.read_text()) | ahead))
    skirmish.add("x", "Red,A,10,5,1")
    assert audit.json("run", "skirmish")[0]["published"] == 10


def test_the_workspace_is_the_option_then_the_variable_then_the_marked_folder(
    audit, skirmish, workspace, tmp_path, monkeypatch
):
    (inner := tmp_path / "marked" / "inner").mkdir(parents=True)
    (inner.parent / MARKER).touch()
    monkeypatch.chdir(inner)
    assert Workspace.find().root == workspace
    audit("--workspace", tmp_path / "odd [1]", "import", "skirmish", skirmish.write("Red,A,5,5,1"))
    assert len(audit.json("sql", "from findings", "--workspace", tmp_path / "odd [1]")) == 1
    monkeypatch.delenv("AUDIT_WORKSPACE")
    assert Workspace.find().root == inner.parent
