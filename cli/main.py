"""The `audit` command and its list of subcommands."""

import gc
import io
import logging
import os
import sys
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from cli.options import WorkspaceOption
from cli.output import note, write
from schemas.errors import AuditError

PANELS = {
    "Check prices": ["run", "explain", "price", "report", "sql"],
    "Follow changes": ["diff", "history", "accept"],
    "Keep catalogues": ["import_", "export", "versions", "init"],
    "Analyse": ["fit", "backtest", "tiers", "reconcile", "dice"],
}
"""Each is a function of that name in the module of that name, under `cli.commands`."""


class _Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except AuditError as error:
            note(f"Error: {error}")
        except OSError as error:
            note(
                f"Error: {f'{error.filename}: ' if error.filename else ''}{error.strerror or error}"
            )
        raise typer.Exit(2)


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        note(record.getMessage())


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        write(f"points-audit {version('points-audit')}\n")
        raise typer.Exit


def _start(
    context: typer.Context,
    workspace: WorkspaceOption = None,
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the release."),
    ] = False,
) -> None:
    """Is this tabletop unit's points cost right, and when did that change?"""
    context.default_map = {str(context.invoked_subcommand): {"workspace": workspace}}
    log = logging.getLogger("audit")
    log.handlers, log.propagate = [_Notes()], False
    log.setLevel(logging.INFO)


def build_app(only: str | None = None) -> typer.Typer:
    """With every command or, since each takes time to set up, `only` the one that will run."""
    app = typer.Typer(
        cls=_Commands,
        name="audit",
        callback=_start,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
        epilog="Start with `audit run epic`. `audit COMMAND --help` has examples.",
    )
    commands = {name.rstrip("_"): (name, panel) for panel in PANELS for name in PANELS[panel]}
    for typed in [only] if only in commands else commands:
        name, panel = commands[typed]
        function = getattr(import_module(f"cli.commands.{name}"), name)
        app.command(typed, rich_help_panel=panel)(function)
    return app


def main() -> None:
    # A command is short-lived and makes little garbage, and collecting slows every import.
    gc.set_threshold(200_000)
    # Starting BLAS's threads costs more than they save on matrices as small as ours.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Pandera would spend a tenth of a second loading this wherever it happens to be installed.
    sys.modules["hypothesis"] = None  # type: ignore[assignment]
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        build_app(next(iter(sys.argv[1:]), None))()
    finally:
        gc.freeze()
