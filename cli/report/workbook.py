"""The report as a workbook, with the findings on its first sheet."""

import io
from datetime import datetime
from typing import TYPE_CHECKING

import polars as pl

from audits.findings import FLAGGED
from catalog.sheets.writer import add_sheet, new_workbook
from cli.findings import summary
from cli.report.contents import Report
from cli.report.palette import light_colours

if TYPE_CHECKING:
    from xlsxwriter import Workbook
    from xlsxwriter.worksheet import Worksheet

_NUMBER_FORMATS = {
    **dict.fromkeys(("published", "expected"), "#,##0"),
    **dict.fromkeys(("computed", "fair_low", "fair_high"), "#,##0.0"),
    **dict.fromkeys(("points", "price", "low", "high"), "#,##0.00"),
    "delta": "+#,##0;-#,##0;0",
    "delta_pct": '+0.0"%";-0.0"%";0"%"',
    "r2": "0.0%",
}
_NAMES = ("unit", "faction")
_NO_DATE = datetime(2000, 1, 1)
"""In place of the time of writing, so that the same report is the same bytes."""


def workbook(report: Report) -> bytes:
    with new_workbook(stream := io.BytesIO()) as book:
        book.set_properties({"title": report.subject, "created": _NO_DATE})
        for name, frame in _sheets(report).items():
            cells = frame.with_columns(
                pl.col(pl.Float64).round(4) + 0.0, pl.col(pl.List(pl.String)).list.join("; ")
            )
            _format(book, add_sheet(book, name, cells), cells)
    return stream.getvalue()


def _sheets(report: Report) -> dict[str, pl.DataFrame]:
    def named_first(frame: pl.DataFrame) -> pl.DataFrame:
        return frame.select(*_NAMES, pl.exclude(*_NAMES, "unit_id"), "unit_id")

    names = report.findings.select("unit_id", *_NAMES)
    sheets = {
        "findings": named_first(report.findings),
        "factions": report.factions,
        "terms": named_first(names.join(report.terms, "unit_id", maintain_order="left_right")),
    }
    about = {"report": report.subject, "summary": summary(report.findings), **report.about}
    if changes := report.changes:
        sheets["changes"] = named_first(changes.rows)
        about["changes_since"] = f"{changes.before.version.name}@{changes.before.formula.name}"
    if found := report.price_list:
        sheets |= {"prices": found.prices, "armies": found.armies}
        about["prices_in"] = "per cent" if found.metrics.scale == "log" else "points"
    if (faults := report.faults).height:
        sheets["faults"] = named_first(faults)
    return sheets | {"about": pl.DataFrame({"fact": list(about), "value": list(about.values())})}


def _format(book: Workbook, sheet: Worksheet, frame: pl.DataFrame) -> None:
    colours = light_colours()
    sheet.freeze_panes(1, 1)
    for index, name in enumerate(frame.columns):
        kind = name.removesuffix("_before").removesuffix("_after")
        if kind in _NUMBER_FORMATS:
            style = book.add_format({"num_format": _NUMBER_FORMATS[kind]})
            sheet.set_column(index, index, max(len(name) + 4, 10), style)
        for verdict in FLAGGED if kind == "verdict" else ():
            tint = {"font_color": colours[verdict], "bg_color": colours[f"{verdict}-tint"]}
            rule = {"type": "cell", "criteria": "==", "value": f'"{verdict}"'}
            sheet.conditional_format(
                1, index, frame.height, index, rule | {"format": book.add_format(tint)}
            )
