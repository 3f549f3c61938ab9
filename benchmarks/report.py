"""How large a report is, and how soon it can be used, beside an empty page.

Run it as `python -m benchmarks.report [GAME [OPTIONS]]`, in the workspace that has the versions.
It needs `chromium` on the PATH.
"""

import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from benchmarks.timing import AUDIT, once

OPENINGS = 5
USABLE = "#unit-table tbody a, #scatter svg .role-mark.mark-symbol path"


def seconds_to_open(browser: Browser, file: Path, selectors: str) -> float:
    """The median wait until something matches every selector, and has been painted."""
    waits = []
    for _ in range(OPENINGS):
        page = browser.new_page(offline=True)
        start = time.perf_counter()
        page.goto(file.as_uri())
        found = "all => all.split(',').every((each) => document.querySelector(each))"
        page.wait_for_function(found, arg=selectors)
        page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
        waits.append(time.perf_counter() - start)
        page.close()
    return statistics.median(waits)


def main() -> None:
    arguments = sys.argv[1:] or ["heroscape"]
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        page, empty = Path(folder, "report.html"), Path(folder, "empty.html")
        empty.write_text("<!doctype html><p>Empty")
        once(AUDIT, "report", *arguments, "--out", page)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        opened, blank = seconds_to_open(browser, page, USABLE), seconds_to_open(browser, empty, "p")
        print(f"size      {page.stat().st_size / 1e6:6.1f} MB (target 8)")
    print(f"usable    {opened:6.2f} s after opening (target 2); an empty page takes {blank:.2f} s")


if __name__ == "__main__":
    main()
