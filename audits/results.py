"""An audit as sorted text for git and DVC: no times, no paths, and rounded floats."""

import json
from pathlib import Path

import polars as pl

from audits.findings import FLAGGED, tally
from catalog.sheets.writer import csv_text
from catalog.store.atomic import write_file


def metrics(findings: pl.DataFrame) -> dict[str, object]:
    gaps = (findings["published"] - findings["computed"]).abs().drop_nulls().to_list()
    return {
        "units": findings.height,
        **tally(findings),
        "flagged": findings["verdict"].is_in(FLAGGED).sum(),
        "partial": findings["partial"].sum(),
        "computed_total": round(findings["computed"].sum(), 2),
        **({"mean_absolute_error": round(sum(gaps) / len(gaps), 3)} if gaps else {}),
    }


def write_results(findings: pl.DataFrame, folder: Path) -> None:
    rounded = findings.with_columns(pl.col(pl.Float64).round(2)).sort("faction", "unit", "unit_id")
    plot = rounded.select("unit", "published", "computed").drop_nulls()
    files = {
        "findings.csv": csv_text(rounded.columns, rounded.rows()),
        "plot.csv": csv_text(plot.columns, plot.rows()),
        "metrics.json": json.dumps(metrics(findings), indent=2) + "\n",
    }
    for name, text in files.items():
        write_file(folder / name, text.encode())
