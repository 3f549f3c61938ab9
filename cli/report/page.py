"""The report as one HTML file that needs nothing else."""

import html
from importlib.metadata import version
from pathlib import Path
from string import Template

import msgspec
import vl_convert

from catalog.store.atomic import write_file
from catalog.store.fingerprints import fingerprint
from catalog.store.workspace import Workspace
from cli.findings import summary
from cli.report.contents import Report
from cli.report.data import page_data

_WEB = Path(__file__).with_name("web")
_STYLES = ("palette", "layout", "parts")
_SCRIPTS = (
    *("format", "elements", "address", "charts"),
    *("summary", "units", "unit", "changes", "prices", "gaps", "main"),
)
"""They share one scope, and `main` starts the page."""
_EXPORTS = "window.vegaEmbed = vegaEmbed;"


def page(report: Report) -> bytes:
    texts = {
        "subject": report.subject,
        "headline": report.headline,
        "summary": summary(report.findings),
    }
    return (
        Template(_read("page.html"))
        .substitute(
            {name: html.escape(text) for name, text in texts.items()},
            # With no `<` in it, no name can end the script element or open a comment there.
            data=msgspec.json.encode(page_data(report)).decode().replace("<", "\\u003c"),
            styles="\n".join(_read(f"{name}.css") for name in _STYLES),
            scripts="\n".join(_read(f"{name}.js") for name in _SCRIPTS),
            vega=_vega(report.auditor.workspace),
        )
        .encode()
    )


def _read(name: str) -> str:
    return (_WEB / name).read_text("utf-8")


def _vega(workspace: Workspace) -> str:
    """Vega and Vega-Lite as one script. Bundling takes longer than all the rest, so it is kept."""
    kept = workspace.local("charts", f"{fingerprint(version('vl-convert-python'), _EXPORTS)}.js")
    if not kept.exists():
        write_file(kept, vl_convert.javascript_bundle(_EXPORTS).encode())
    return kept.read_bytes().decode()
