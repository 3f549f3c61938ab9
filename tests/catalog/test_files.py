import io
import tarfile
import zipfile

import pytest

from catalog import files
from catalog.files import read_path
from schemas.errors import AuditError

MEMBERS = {"list/a.csv": b"a", "../../b.csv": b"b", "__MACOSX/._a.csv": b"x", "readme.md": b"x"}


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def tarred(path, members):
    with tarfile.open(path, "w:gz") as archive:
        for name, content in members.items():
            info = tarfile.TarInfo(name)
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
        link = tarfile.TarInfo("link.csv")
        link.type, link.linkname = tarfile.SYMTYPE, "list/a.csv"
        archive.addfile(link)
    return path


ARCHIVES = pytest.mark.parametrize(("name", "pack"), [("x.zip", zipped), ("x.tar.gz", tarred)])


@ARCHIVES
def test_an_archive_is_read_without_anything_being_unpacked(tmp_path, name, pack):
    (folder := tmp_path / "one" / "two").mkdir(parents=True)
    archive = pack(folder / name, MEMBERS)
    assert read_path(archive, [".csv"]) == {"../../b.csv": b"b", "list/a.csv": b"a"}
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [archive]


@ARCHIVES
def test_an_archive_that_expands_past_the_limit_is_refused(tmp_path, monkeypatch, name, pack):
    monkeypatch.setattr(files, "MAX_SOURCE_BYTES", 2**20)
    archive = pack(tmp_path / name, {f"{n}.csv": bytes(2**19) for n in range(3)})
    with pytest.raises(AuditError, match=r"2\.csv: the source is past the limit of 1 MB"):
        read_path(archive, [".csv"])


@ARCHIVES
def test_a_broken_archive_is_named(tmp_path, name, pack):
    archive = pack(tmp_path / name, MEMBERS)
    archive.write_bytes(archive.read_bytes()[:60])
    with pytest.raises(AuditError, match="cannot be read as an archive"):
        read_path(archive, [".csv"])


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as huge:
        huge.truncate(files.MAX_FILE_BYTES + 1)
    with pytest.raises(AuditError, match=r"huge\.csv: larger than the limit of 100 MB"):
        read_path(tmp_path, [".csv"])
