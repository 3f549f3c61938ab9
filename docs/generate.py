"""Write commands.md and tables.md from the code: `uv run python docs/generate.py`."""

import inspect
from collections.abc import Iterable, Iterator
from pathlib import Path

import duckdb
import typer

from audits.registry import GAMES, load_game
from catalog.store.ddl import game_ddl, shared_ddl, union_ddl
from cli.main import build_app
from schemas.tables import bounds_of, choices_of, key_of

NOTICE = "Generated from the code by `uv run python docs/generate.py`."


def table(header: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    lines = [list(header), ["---" for _ in header], *rows]
    return "\n".join(f"| {' | '.join(c.replace('|', '\\|') for c in line)} |" for line in lines)


def commands() -> Iterator[str]:
    yield f"# Commands\n\n{NOTICE}"
    yield (
        "Exit status is 0 when done, 1 when a check that you asked for failed, and 2 for bad input "
        "or usage. Only data goes to standard output. `audit --version` names the release, and "
        "`audit --install-completion` sets up your shell."
    )
    for name, command in typer.main.get_command(build_app()).commands.items():
        summary, _, examples = inspect.cleandoc(command.help).partition("\b")
        arguments = [
            each.metavar if each.required else f"[{each.metavar}]"
            for each in command.params
            if each.param_type_name == "argument"
        ]
        yield f"## {' '.join(['audit', name, *arguments])}"
        yield summary.strip()
        yield (
            "```console\n"
            + "\n".join(f"$ {line}" for line in examples.strip().split("\n"))
            + "\n```"
        )
        rows = [
            (f"`{usage(each, typer.Context(command))}`", each.help or "") for each in command.params
        ]
        yield table(("Argument or option", "Meaning"), rows)


def usage(parameter: typer.core.TyperOption, context: typer.Context) -> str:
    if parameter.param_type_name == "argument":
        return str(parameter.metavar)
    if parameter.is_flag:
        return " / ".join(parameter.opts + parameter.secondary_opts)
    return f"{parameter.opts[0]} {parameter.metavar or parameter.display_type(context)}"


def tables() -> Iterator[str]:
    yield f"# Tables\n\n{NOTICE}"
    yield (
        "A game's own tables are views in its schema, with a `version` column before those listed. "
        "Each game also has `faults`. The `store` schema is internal and may change."
    )
    games = {game: load_game(game).importer.tables for game in GAMES}
    connection = duckdb.connect()
    for ddl in (shared_ddl(), *(game_ddl(*each) for each in games.items()), union_ddl(list(games))):
        connection.execute(ddl)
    views = connection.execute(
        "SELECT view_name, comment FROM duckdb_views() WHERE schema_name = 'main' AND NOT internal "
        "UNION SELECT table_name, comment FROM duckdb_tables() WHERE schema_name = 'main' "
        "ORDER BY 1"
    ).fetchall()
    for view, description in views:
        columns = connection.execute(
            "SELECT '`' || column_name || '`', data_type, coalesce(comment, '') "
            "FROM duckdb_columns() WHERE schema_name = 'main' AND table_name = ?",
            [view],
        ).fetchall()
        yield f"## {view}\n\n{description}."
        yield table(("Column", "Type", "Meaning"), columns)
    for game, schemas in games.items():
        for schema in schemas:
            key = ", ".join(f"`{name}`" for name in key_of(schema))
            yield f"## {game}.{schema.name}\n\n{schema.description}. Key: {key}."
            rows = [(f"`{n}`", values(c), c.description) for n, c in schema.columns.items()]
            yield table(("Column", "Values", "Meaning"), rows)


def values(column) -> str:
    kind = {"Int64": "whole", "Float64": "number", "Boolean": "true or false"}
    text = ", ".join(choices_of(column)) or kind.get(str(column.dtype.type), "text")
    if bounds := bounds_of(column):
        text += f", {bounds[0]:,} to {bounds[1]:,}"
    return text + ("; or null" if column.nullable else "")


def pages() -> dict[str, str]:
    return {f"{page.__name__}.md": "\n\n".join(page()) + "\n" for page in (commands, tables)}


if __name__ == "__main__":
    for name, text in pages().items():
        (Path(__file__).parent / name).write_text(text, "utf-8", newline="\n")
