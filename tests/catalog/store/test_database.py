import subprocess
import sys
from contextlib import contextmanager

import duckdb
import pytest


@pytest.fixture
def database(audit, skirmish, workspace):
    skirmish.add("v1", "Red,A,5,5,1")
    skirmish.add("v2", "Red,A,10,5,1")
    audit("run", "skirmish", "--all-versions")
    return workspace / "audit.duckdb"


@contextmanager
def another_program(database, read_only):
    script = f"import duckdb; c = duckdb.connect({str(database)!r}, {read_only}); print(); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-u", "-c", script], **pipes) as program:
        program.stdout.readline()
        yield
        program.communicate(b"\n")


def test_sql_works_as_the_very_first_command(audit):
    rows = audit.json("sql", "select game, count(*) > 0 as some from mispriced group by 1")
    assert {row["game"] for row in rows if row["some"]} == {"epic", "heroscape"}
    listed = audit("sql").stdout
    assert all(name in listed for name in ("mispriced", "delta_pct", "epic.weapons", "wh40k.units"))


def test_any_client_finds_typed_and_checked_tables(database):
    with duckdb.connect(database) as client:
        assert client.sql("select version, delta from mispriced").fetchall() == [("v2", -5)]
        tags = client.sql("select tags from duckdb_databases() where path is not null").fetchall()[
            0
        ]
        assert tags[0]["storage_version"].startswith("v1.0.0")
        for change in ("move_in = 99", "unit = null"):
            with pytest.raises(duckdb.ConstraintException):
                client.execute(f"update store.skirmish_units set {change}")


@pytest.mark.parametrize(
    "query",
    [
        "delete from versions",
        "select 1; drop view units",
        "copy units to 'out.csv'",
        "attach 'other.db'",
        "from read_text('list.csv')",
        "explain analyze delete from versions",
        "set enable_external_access = true",
        "selec 1",
    ],
)
def test_sql_changes_nothing_and_reads_no_file(audit, database, query, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    before = database.read_bytes(), set(tmp_path.iterdir())
    audit("sql", query, status=2)
    assert (database.read_bytes(), set(tmp_path.iterdir())) == before


def test_a_pivot_is_a_query_like_any_other(skirmish, database):
    query = "pivot findings on version using sum(published) group by unit"
    assert skirmish.sql(query) == [("A", 5, 10)]


def test_every_type_of_value_can_be_printed(audit, database):
    query = "select 1.50 a, 1 a, date '2020-01-02' b, [1] c, {x: 1} d, 'nan'::double e, now() f"
    (row,) = audit.json("sql", query)
    assert list(row.values())[:6] == [1.5, 1, "2020-01-02", [1], {"x": 1}, None]
    for format in ("table", "csv", "markdown"):
        assert "2020-01-02" in audit("sql", query, "--format", format).stdout


@pytest.mark.parametrize("damage", ["delete", "garbage", "truncate", "zeroes", "empty"])
def test_a_lost_or_corrupt_database_is_rebuilt_whole(skirmish, database, damage):
    before, content = skirmish.sql("from findings order by all"), database.read_bytes()
    database.unlink()
    if damage != "delete":
        kept = {"garbage": b"x" * 20_000, "truncate": content[:13_000], "empty": b""}
        database.write_bytes(kept.get(damage, content[:20_000].ljust(len(content), b"\0")))
    assert skirmish.sql("from findings order by all") == before
    with duckdb.connect(database) as client:
        assert client.sql("select count(*) from findings").fetchall() == [(2,)]


@pytest.mark.parametrize("read_only", [True, False])
def test_commands_answer_while_another_program_holds_it(audit, skirmish, database, read_only):
    with another_program(database, read_only):
        skirmish.add("v3", "Red,A,20,5,1")
        assert "another program has it open" in audit("run", "skirmish").stderr
        assert skirmish.sql("select version, delta from mispriced") == [("v3", 5)]
    assert not audit("run", "skirmish").stderr
    with duckdb.connect(database) as client:
        assert client.sql("select count(*) from versions").fetchall() == [(3,)]


def test_mispriced_follows_the_last_run_even_through_a_rebuild(audit, skirmish, database):
    audit("run", "skirmish", "--version", "v1")
    database.unlink()
    assert skirmish.sql("select version from mispriced") == [("v1",)]
    audit("run", "skirmish")
    assert skirmish.sql("select version from mispriced") == [("v2",)]


def test_a_run_is_never_stale(audit, skirmish, database, tmp_path):
    (formula := tmp_path / "ours.toml").write_text('extend = "plain"\nattack = 20')
    audit("run", "skirmish", "--formula", formula)
    formula.write_text('extend = "plain"\nattack = 30')
    assert skirmish.sql("select computed from findings where formula = 'ours'") == [(35,)]
    formula.write_text('extend = "plain"\noops = 1')
    assert skirmish.sql("select distinct formula from findings") == [("plain",)]
