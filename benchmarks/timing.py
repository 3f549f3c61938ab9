"""Timing whole commands, and printing them as ratios to a baseline from the same run."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

AUDIT = Path(sys.executable).with_name("audit")
ENOUGH_SECONDS, MOST_REPEATS = 4, 7
_PARSE = """
import sys, pathlib, xml.etree.ElementTree as tree
roots = [tree.parse(file) for file in pathlib.Path(sys.argv[1]).glob("*.[cg][as]t")]
"""


class Timing(NamedTuple):
    seconds: float
    megabytes: float


def once(*command: str | Path) -> Timing:
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{' '.join(map(str, command))} failed")
    return Timing(time.perf_counter() - start, usage.ru_maxrss / 1024)


def best(*command: str | Path, before: Callable[[], object] = tuple) -> Timing:
    """The quickest of several runs, or the only run of a slow command."""
    timings: list[Timing] = []
    while len(timings) < MOST_REPEATS and sum(each.seconds for each in timings) < ENOUGH_SECONDS:
        before()
        timings.append(once(*command))
    return min(timings)


def importing_libraries() -> Timing:
    return best(sys.executable, "-c", "import duckdb, polars, pandera, typer")


def parsing_xml(folder: Path) -> Timing:
    return best(sys.executable, "-c", _PARSE, folder)


def heading(title: str, baseline: str, timing: Timing) -> None:
    print(f"\n{title}. 1x is {baseline}: {timing.seconds:.2f} s, {timing.megabytes:,.0f} MB.\n")
    print("| Command | Cold | Warm | Peak MB |\n|---|--:|--:|--:|", flush=True)


def row(name: str, cold: Timing, warm: Timing, baseline: Timing) -> None:
    ratios = " | ".join(f"{each.seconds / baseline.seconds:.2f}x" for each in (cold, warm))
    print(f"| `{name}` | {ratios} | {max(cold.megabytes, warm.megabytes):,.0f} |", flush=True)
