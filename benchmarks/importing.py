"""Time Warhammer 40,000 imports against an ElementTree parse of the same files.

python benchmarks/importing.py PATH/TO/wh40k-10e [--history]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

AUDIT = Path(sys.executable).with_name("audit")
PARSE = """
import sys, pathlib, xml.etree.ElementTree as tree
roots = [tree.parse(file) for file in pathlib.Path(sys.argv[1]).glob("*.[cg][as]t")]
"""


class Timing(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def timed(*command: str | Path) -> Timing:
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{' '.join(map(str, command))} failed")
    cpu = usage.ru_utime + usage.ru_stime
    return Timing(time.perf_counter() - start, cpu, usage.ru_maxrss / 1024)


def imported(source: Path, workspace: str, *options: str) -> Timing:
    return timed(AUDIT, "import", "wh40k", source, "--workspace", workspace, *options)


def report(name: str, timing: Timing, base: Timing, of: str) -> None:
    print(
        f"{name:<22}{timing.seconds:6.2f} s {timing.megabytes:6.0f} MB"
        f"{timing.seconds / base.seconds:7.2f} x {of}"
        f" ({timing.cpu_seconds / base.cpu_seconds:.2f} x in CPU time)"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="a checkout of BSData/wh40k-10e")
    parser.add_argument("--history", action="store_true", help="also import every tag, twice")
    arguments = parser.parse_args()
    parses, imports = [], []
    for _ in range(5):
        parses.append(timed(sys.executable, "-c", PARSE, arguments.source))
        with tempfile.TemporaryDirectory() as workspace:
            imports.append(imported(arguments.source, workspace))
    parse, one = min(parses), min(imports)
    report("ElementTree parse", parse, parse, "the parse")
    report("one import", one, parse, "the parse")
    if arguments.history:
        with tempfile.TemporaryDirectory() as workspace:
            for name in ("every tag", "every tag again"):
                report(name, imported(arguments.source, workspace, "--history", "tags"), one, "one")


if __name__ == "__main__":
    main()
