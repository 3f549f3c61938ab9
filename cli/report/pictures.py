"""One chart as a PNG or SVG file, titled so that it can stand alone in a post."""

import json
import re
from typing import TYPE_CHECKING

import vl_convert

from cli.report.charts import Spec, prices_chart, scatter_chart
from cli.report.contents import Report
from cli.report.palette import light_colours
from schemas.errors import AuditError

if TYPE_CHECKING:
    from audits.regression.price_list import PriceList


def scatter_picture(report: Report) -> Spec:
    if not (chart := scatter_chart(report)):
        raise AuditError(
            f"no unit of {report.subject} has both a published and a computed cost, so there is "
            "nothing to plot; an .html report says why"
        )
    subtitle = f"Formula {report.audit.formula.name}. The shaded band is about the fair range."
    title = {"text": f"{report.subject}: {report.headline}", "subtitle": subtitle}
    return chart | {"title": title, "width": 720, "height": 560}


def prices_picture(subject: str, found: PriceList) -> Spec:
    chart, metrics = prices_chart(found), found.metrics
    subtitle = [
        f"Formula {found.formula.name}, fitted to {metrics.units:,} units.",
        f"Each line is a {metrics.coverage_stated:.0%} range.",
    ]
    if {"name": "everything", "value": False} in chart["params"]:
        subtitle.append("Prices that could be nothing are left out.")
    title = {"text": f"{subject}: what each feature costs", "subtitle": " ".join(subtitle)}
    return chart | {"title": title, "width": 680}


def picture(chart: Spec, ending: str) -> bytes:
    """In the page's light colours, on a background of its own."""
    colours = light_colours()
    framed = json.dumps(chart | {"background": colours["card"], "padding": 20})
    coloured = re.sub(r'"var\(--([\w-]+)\)"', lambda name: _colour(name, colours), framed)
    if ending == ".svg":
        return vl_convert.vegalite_to_svg(coloured, allowed_base_urls=[]).encode()
    return vl_convert.vegalite_to_png(coloured, scale=2, allowed_base_urls=[])


def _colour(variable: re.Match[str], colours: dict[str, str]) -> str:
    return f'"{colours[variable[1]]}"' if variable[1] in colours else variable[0]
