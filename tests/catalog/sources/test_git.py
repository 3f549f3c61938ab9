import pytest

from catalog.sources.source import Source
from catalog.store.workspace import Workspace
from tests.skirmish import game


def sheet(points):
    return {"data/list.csv": f"faction,name,points,move,attack\nRed,A,{points},5,1\n"}


@pytest.fixture
def army(repository, skirmish):
    repository.commit({"README.md": "No data yet"}, "2019-12-01")
    repository.commit(sheet(5), "2020-01-05", tag="v9")
    repository.commit(sheet(10), "2020-01-20")
    repository.commit({"README.md": "Only words"}, "2020-02-01")
    repository.git("switch", "--create", "side")
    repository.commit(sheet(11), "2020-03-01")
    repository.commit(sheet(15), "2020-03-02")
    repository.git("switch", "main")
    repository.git("merge", "--no-ff", "--no-edit", "side", date="2020-03-10")
    repository.git("tag", "v10")
    return repository


def published(skirmish):
    return skirmish.sql(
        "select published from units join versions using (version) order by position"
    )


@pytest.mark.parametrize(
    ("history", "labels", "points"),
    [
        ("tags", ["v9", "v10"], [5, 15]),
        ("monthly", ["2020-01", "v10"], [10, 15]),
        ("commits", ["v9", None, "v10"], [5, 10, 15]),
    ],
)
def test_a_history_is_first_parent_commits_that_touch_the_data(
    audit, skirmish, army, history, labels, points
):
    rows = audit.json("import", "skirmish", army.path, "--history", history)
    untagged = army.git("rev-parse", "--short=8", "main~2")
    assert [row["version"] for row in rows] == [label or untagged for label in labels]
    assert published(skirmish) == [(each,) for each in points]


@pytest.mark.parametrize("form", ["path", "folder", "file", "url", "bundle", "in bundle", "bare"])
def test_every_form_of_repository_is_read_at_a_revision(audit, skirmish, army, tmp_path, form):
    army.git("bundle", "create", tmp_path / "army.bundle", "--tags")
    army.git("clone", "--bare", army.path, tmp_path / "army.git")
    (army.path / "data" / "list.csv").write_text("unsaved work")
    source = {
        "path": army.path,
        "folder": army.path / "data",
        "file": army.path / "data" / "list.csv",
        "url": army.path.as_uri(),
        "bundle": tmp_path / "army.bundle",
        "in bundle": tmp_path / "army.bundle" / "data",
        "bare": tmp_path / "army.git",
    }[form]
    (row,) = audit.json("import", "skirmish", source, "--rev", "v9")
    assert (row["version"], row["date"]) == ("v9", "2020-01-05")
    assert published(skirmish) == [(5,)]
    assert army.git("status", "--short") == "M data/list.csv"


def test_a_url_is_fetched_again_for_its_new_commits(audit, army):
    assert audit.json("import", "skirmish", army.path.as_uri())[0]["version"] == "v10"
    army.commit(sheet(20), "2020-04-01", tag="v11")
    (row,) = audit.json("import", "skirmish", army.path.as_uri())
    assert (row["version"], row["series"]) == ("v11", "army")


def test_an_older_revision_imported_later_is_not_the_default(audit, army):
    for rev in ("v10", "v9"):
        audit("import", "skirmish", army.path, "--rev", rev)
    assert audit.json("diff", "skirmish")[0]["changes"] == ["points 5 -> 15"]


def test_a_revision_that_fails_is_reported_and_loses_no_other(audit, skirmish, army):
    for day, points in enumerate([20, "2.9", 25, 30], 1):
        army.commit(sheet(points), f"2020-04-0{day}", tag=f"april-{day}")
    done = audit("import", "skirmish", army.path, "--history", "commits")
    assert "april-2 was not imported: data/list.csv, row 2, points" in done.stderr
    assert "[7/7]" in done.stderr
    assert published(skirmish) == [(5,), (10,), (15,), (20,), (25,), (30,)]


def test_a_repeat_reads_only_what_is_new(audit, army, monkeypatch):
    audit("import", "skirmish", army.path, "--history", "tags")
    army.commit(sheet(20), "2020-04-01", tag="v11")
    read, real = [], type(game.GAME.importer).read
    monkeypatch.setattr(type(game.GAME.importer), "read", lambda *a: read.append(a) or real(*a))
    rows = audit.json("import", "skirmish", army.path, "--history", "tags")
    assert [row["result"] for row in rows] == ["unchanged", "unchanged", "added"]
    assert len(read) == 1


def test_refreshing_one_of_two_series_that_share_tags_repeats_nothing(audit, army, tmp_path):
    other = type(army)(tmp_path / "other")
    other.commit(sheet(99), tag="v9")
    for source in (army, other, army):
        rows = audit.json("import", "skirmish", source.path, "--history", "tags")
    assert [row["result"] for row in rows] == ["unchanged", "unchanged"]


def test_a_source_or_revision_is_never_a_git_option(audit, army, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    army.git("bundle", "create", tmp_path / "--upload-pack=touch ran.bundle", "main")
    assert audit("import", "skirmish", "--", "--upload-pack=touch ran.bundle").stdout
    refusal = audit("import", "skirmish", army.path, "--rev=--output=ran", status=2)
    assert "there is no revision" in refusal.stderr
    assert not list(tmp_path.rglob("ran*"))


@pytest.mark.parametrize(
    ("address", "name", "shown"),
    [
        ("https://me:secret@example.com/a/b.git?token=x", "b", "https://example.com/a/b.git"),
        ("git@example.com:a/wh40k-10e.git", "wh40k-10e", "git@example.com:a/wh40k-10e.git"),
        ("/home/me/private/list-v1.2.tar.gz", "list-v1.2", "list-v1.2.tar.gz"),
    ],
)
def test_a_manifest_records_no_password_or_private_folder(workspace, address, name, shown):
    source = Source(address, Workspace(workspace))
    assert (source.name, source.shown) == (name, shown)
