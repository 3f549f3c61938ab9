"""Time every command, cold and warm: `uv run python -m benchmarks.run [SECTION ...]`.

Cold is in a workspace that has its versions and nothing derived; an import's is in an empty one.
All sections but `built-in`, `sheets` and `engines` need the bundles in ../shared/data.
"""

import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.tenfold import tenfold_battlescribe, tenfold_sheet
from benchmarks.timing import (
    AUDIT,
    Timing,
    best,
    heading,
    importing_libraries,
    once,
    parsing_xml,
    row,
)

ROOT = Path(__file__).resolve().parents[1]
DATA = ROOT.parent / "shared" / "data"
SHEETS = ROOT / "docs" / "sheets"
LIBRARIES = "importing duckdb, polars, pandera and typer"
QUERY = "sql 'from mispriced'"


class Bench:
    """A scratch folder with one workspace in it."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.workspace = folder, folder / "workspace"

    def command(self, line: str) -> list[str | Path]:
        words = shlex.split(line)
        places = {"SHEETS": SHEETS, "DATA": DATA, "HERE": self.folder}
        for name, path in places.items():
            words = [word.replace(name, str(path)) for word in words]
        return [AUDIT, "--workspace", self.workspace, *words]

    def empty(self) -> None:
        for folder in (self.workspace, self.folder / "new"):
            shutil.rmtree(folder, ignore_errors=True)

    def chill(self) -> None:
        shutil.rmtree(self.workspace / ".audit", ignore_errors=True)
        shutil.rmtree(self.folder / "new", ignore_errors=True)
        (self.workspace / "audit.duckdb").unlink(missing_ok=True)

    def time(self, baseline: Timing, *lines: str, cold: bool = True) -> Timing:
        """With `cold` off, what earlier commands derived is kept. Gives the last cold timing."""
        for line in lines:
            reset = self.empty if line.startswith("import") else self.chill if cold else tuple
            command = self.command(line)
            first = best(*command, before=reset) if cold else once(*command)
            name = line.replace("SHEETS/", "").replace("DATA/", "").replace("HERE/", "")
            row(name, first, best(*command), baseline)
        return first

    def checkout(self, bundle: str) -> Path:
        clone = ["git", "clone", "--quiet", DATA / f"{bundle}.bundle", self.folder / bundle]
        subprocess.run(clone, check=True)
        return self.folder / bundle


def _elsewhere(make: Callable[..., Path], *arguments: object) -> Path:
    """In another process, since a child's peak memory counts what its parent once held."""
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(make, *arguments).result()


def built_in(bench: Bench) -> None:
    heading("Built-in catalogues", LIBRARIES, base := importing_libraries())
    bench.time(
        base,
        "--help",
        "run epic",
        "run heroscape",
        QUERY,
        "explain epic 'Wind Rider Host'",
        "price epic SHEETS/epic.csv",
        "price heroscape SHEETS/heroscape.csv --explain",
        "price wh40k SHEETS/wh40k.csv",
        "diff epic sm2 gold",
        "history heroscape Grimnak",
        "accept epic 'Wind Rider Host' --reason Known",
        "versions",
        "export epic --to HERE/epic.xlsx --force",
        "fit heroscape",
        "backtest heroscape",
        "report heroscape --out HERE/report.html",
        "dice --attacks 20 --skill 3 --strength 4 --toughness 4 --save 3 --wounds 2 --models 10",
        "init HERE/new",
    )


def sheets(bench: Bench) -> None:
    heading("Flat sheets", LIBRARIES, base := importing_libraries())
    for game in ("epic", "heroscape", "wh40k"):
        for rows in (1_000, 10_000):
            _elsewhere(
                tenfold_sheet, SHEETS / f"{game}.csv", bench.folder / f"{rows}-rows.csv", rows
            )
            bench.time(base, f"price {game} HERE/{rows}-rows.csv --format csv")


def _community(bench: Bench, game: str, bundle: str) -> None:
    real = bench.checkout(bundle)
    tenfold = _elsewhere(tenfold_battlescribe, real, bench.folder / "tenfold")
    for folder, title in ((real, bundle), (tenfold, f"{bundle}, ten times over")):
        heading(title, "an ElementTree parse", base := parsing_xml(folder))
        bench.time(
            base,
            f"import {game} HERE/{folder.name}",
            f"run {game}",
            f"fit {game}",
            f"export {game} --to HERE/export --force",
            f"report {game} --out HERE/report.html",
        )


def netepic(bench: Bench) -> None:
    _community(bench, "epic", "netepic")


def wh40k(bench: Bench) -> None:
    _community(bench, "wh40k", "wh40k-10e")


def eleventh(bench: Bench) -> None:
    heading("11th edition", LIBRARIES, base := importing_libraries())
    bench.time(
        base,
        "import wh40k DATA/wh40k-11e.bundle",
        "reconcile wh40k DATA/wh40k-mfm.bundle",
        "tiers wh40k DATA/../cases/tyranids-2026-10.csv",
    )


def history(bench: Bench) -> None:
    source = bench.checkout("wh40k-10e")
    one = best(*bench.command(f"import wh40k '{source}' --rev 2026-06"), before=bench.empty)
    heading("36 versions of 10th edition", "importing the last of them", one)
    bench.time(one, "import wh40k HERE/wh40k-10e --history tags")
    bench.time(one, "run wh40k --all-versions", "backtest wh40k", cold=False)
    heading("With those audited", LIBRARIES, base := importing_libraries())
    bench.time(
        base,
        "run epic",
        "diff wh40k",
        QUERY,
        "sql 'from discrepancies'",
        "history wh40k Mortarion",
        "report wh40k --out HERE/report.html",
        cold=False,
    )
    opening = [sys.executable, "-m", "benchmarks.report", "wh40k", "--workspace", bench.workspace]
    subprocess.run(opening, cwd=ROOT, check=True)


def engines(_: Bench) -> None:
    for module in ("dice", "fitting"):
        print(f"\n{module}", flush=True)
        subprocess.run([sys.executable, "-m", f"benchmarks.{module}"], cwd=ROOT, check=True)


def main() -> None:
    listed = (built_in, sheets, engines, netepic, wh40k, eleventh, history)
    sections = {each.__name__.replace("_", "-"): each for each in listed}
    for name in sys.argv[1:] or sections:
        with tempfile.TemporaryDirectory() as folder:
            sections[name](Bench(Path(folder)))


if __name__ == "__main__":
    main()
