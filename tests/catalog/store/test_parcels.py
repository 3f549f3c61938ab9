import json
import shutil

import pytest


@pytest.fixture
def older(skirmish, workspace):
    snapshot = skirmish.add("v1", "Red,A,5,5,1")["snapshot"]
    skirmish.add("v2", "Red,A,10,5,1")
    return workspace / "snapshots" / "skirmish" / snapshot


def test_a_missing_snapshot_says_dvc_pull_and_blocks_no_other(audit, skirmish, older):
    shutil.rmtree(older)
    assert "dvc pull" in audit("run", "skirmish", "--version", "v1", status=2).stderr
    assert audit.json("run", "skirmish")[0]["published"] == 10
    assert skirmish.sql("select version from units") == [("v2",)]
    assert len(audit.json("history", "skirmish", "A")) == 1


@pytest.mark.parametrize("name", ["units.parquet", "contents.json"])
def test_a_damaged_snapshot_is_named_and_an_import_mends_it(audit, skirmish, older, name):
    audit("run", "skirmish", "--version", "v1")
    content = bytearray((older / name).read_bytes())
    content[len(content) // 2] ^= 1
    (older / name).write_bytes(content)
    refusal = audit("run", "skirmish", "--version", "v1", status=2).stderr
    assert f"{older.name} is damaged ({name})" in refusal
    assert skirmish.add("v1", "Red,A,5,5,1")["result"] == "unchanged"
    assert audit.json("run", "skirmish", "--version", "v1")[0]["published"] == 5


def test_a_snapshot_from_a_newer_format_is_refused_untouched(audit, skirmish, older):
    (older / "contents.json").write_text('{"format": 2}')
    assert "upgrade" in audit("run", "skirmish", "--version", "v1", status=2).stderr
    assert "upgrade" in audit("import", "skirmish", skirmish.write("Red,A,5,5,1"), status=2).stderr
    assert (older / "contents.json").read_text() == '{"format": 2}'
    assert audit.json("run", "skirmish")[0]["version"] == "v2"


@pytest.mark.parametrize(
    ("change", "message"),
    [({"format": 2}, "upgrade"), ({"snapshot": "../../x"}, "is not a version's manifest")],
)
def test_a_manifest_that_cannot_be_trusted_is_named(audit, older, workspace, change, message):
    file = next((workspace / "versions" / "skirmish").iterdir())
    file.write_text(json.dumps(json.loads(file.read_text()) | change))
    refusal = audit("run", "skirmish", status=2).stderr
    assert file.name in refusal
    assert message in refusal
