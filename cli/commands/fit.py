"""`audit fit`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cli.figures import figure, paragraph, plain, rounded, section, span
from cli.options import Format, FormatOption, GameArgument, VersionOption, WorkspaceOption
from cli.output import ROWS, counted, note, say, show, show_json
from cli.session import auditing, headline

if TYPE_CHECKING:
    from audits.regression.price_list import PriceList

_PARTS = ("metrics", "prices", "published", "fits", "armies", "families", "collinear", "dials")


def fit(
    game: GameArgument,
    version: VersionOption = None,
    formula: Annotated[
        str | None,
        typer.Option(
            "--formula",
            metavar="FORMULA",
            help="A formula's name or file. Default: the version's own if fitted, else hedonic.",
        ),
    ] = None,
    save: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write the fit as a formula for run, price and diff."),
    ] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Show every price, each army and the collinear groups.")
    ] = False,
    format: FormatOption = Format.table,
    workspace: WorkspaceOption = None,
) -> None:
    """Find what the designers charge for each feature, and test it on units held out.

    \b
    audit fit epic
    audit fit heroscape --version printed --save mine.toml
    """
    from audits.regression.costing import save_formula
    from audits.regression.price_list import formula_to_fit, price_list

    with auditing(game, workspace) as auditor:
        chosen = auditor.version(version)
        catalogue, used = auditor.catalogue(chosen), auditor.formula(formula, chosen)
        if not formula:
            used = formula_to_fit(catalogue, used)
        found = price_list(auditor.game, catalogue, used, chosen.name)
        if save:
            save_formula(found.formula, save)
        headline(chosen, used, format, "Price list")
        if format == Format.json:
            names = {"game": auditor.name, "version": chosen.name, "formula": used.name}
            show_json(plain(names | {part: getattr(found, part) for part in _PARTS}))
        elif format == Format.csv:
            show(rounded(found.prices), format)
        else:
            _print(found, format, everything or format == Format.markdown)
        if save:
            note(f"Saved {save}. Use it with --formula {save}")


def _print(found: PriceList, format: Format, everything: bool) -> None:
    paragraph(_answer(found), format)
    _print_prices(found, format, everything)
    _print_jointly(found, format, everything)
    fits = (
        {
            "fit": row["fit"],
            "units": row["units"],
            "R²": figure(row["r2"], ".1%"),
            "prices' rank correlation": figure(row["price_correlation"], ".2f"),
        }
        for row in found.fits.to_dicts()
    )
    section("Accuracy", fits, format)
    if everything:
        armies = (
            {
                "army": row["faction"],
                "units": row["units"],
                "level": _price(found, row["level"]),
                **{name.replace("r2", "R²", 1): figure(row[name], ".1%") for name in list(row)[3:]},
            }
            for row in found.armies.to_dicts()
        )
        section("Held out, by army", armies, format)
    else:
        say("")
        say("Add --all for every price, each army and the collinear groups.")


def _answer(found: PriceList) -> str:
    m, own = found.metrics, found.published
    what = "log points" if m.scale == "log" else "points"
    if m.armies_pooled:
        what += " within armies"
    unseen = "armies" if m.held_out_by == "faction" else "units"
    text = f"All {m.units:,} units cost the same, so there is nothing to explain."
    if m.r2_held_out is not None:
        text = (
            f"Over {m.units:,} units, {counted(m.features, 'feature')} explain {m.r2_held_out:.1%}"
            f" of the variation in {what}, on {unseen} that the fit never saw. The median error is"
            f" {m.median_error_points:.0f} points, and the {m.coverage_stated:.0%} interval held"
            f" {m.coverage_held_out:.1%} of their prices."
        )
    if own and own.r2 is not None:
        text += (
            f" In points, on the {own.units:,} units that both price, {own.formula} explains"
            f" {own.r2:.1%} ({own.r2_rescaled:.1%} if rescaled) and the fit {own.r2_held_out:.1%}."
        )
    return text


def _print_prices(found: PriceList, format: Format, everything: bool) -> None:
    priced = found.prices.drop_nulls("price").to_dicts()
    rows = found.prices.to_dicts() if everything else priced
    if not everything and len(rows) > ROWS:
        rows = [row for row in rows if row["significant"] or row["stated"] is not None]

    def cells(row: dict[str, Any]) -> dict[str, object]:
        price = _price(found, row["price"]) or "-"
        brief = {
            "feature": row["feature"],
            "step": row["step"],
            "units": row["carriers"],
            "price": price,
            "": "*" * bool(row["significant"]),
            "range": _range(found, row, "low", "high"),
            "stated": _price(found, row["stated"]),
        }
        more = {
            "left out": _range(found, row, "left_out_low", "left_out_high"),
            "lasso": row["lasso"],
        }
        return brief | more if everything else brief

    section("What a step costs, all else being equal", map(cells, rows), format)
    key = f"* The {found.metrics.coverage_stated:.0%} range excludes zero."
    if any(row["stated"] is not None for row in rows):
        key += " Stated is what the published formula charges."
    if len(rows) < len(priced):
        key += f" Not shown: {counted(len(priced) - len(rows), 'price')} that could be nothing."
    if constant := found.prices.height - len(priced):
        key += f" There is no price for {counted(constant, 'feature')} that never varied."
    paragraph(key, format)


def _print_jointly(found: PriceList, format: Format, everything: bool) -> None:
    def ranged(row: dict[str, Any], name: str) -> str:
        ends = _range(found, row, f"{name}_low", f"{name}_high")
        return ends and f"{_price(found, row[name])} ({ends})"

    families = (
        {
            "family": row["family"],
            "one SD of it": ranged(row, "spread"),
            "a carrier's flags": ranged(row, "price"),
        }
        for row in found.families.to_dicts()
    )
    section("Families, jointly", families, format)
    groups = (
        {"one SD of it": ranged(row, "spread"), "features": row["features"]}
        for row in found.collinear.to_dicts()
    )
    section("Features that rise together", groups if everything else (), format)
    dials = (
        {
            "perk": row["perk"],
            "units": row["carriers"],
            **{part: _price(found, row[part]) for part in ("credit", "direct", "total")},
            "dial": figure(row["dial"], "z.2f"),
            "range": span(row["dial_low"], row["dial_high"], "z.2f"),
        }
        for row in found.dials.to_dicts()
    )
    section("Dials: 1 means that a perk costs just what it adds to other features", dials, format)


def _price(found: PriceList, value: float | None, mark: str = "%") -> str:
    if value is None:
        return ""
    text = f"{value:+z,.0f}" if abs(value) >= 100 else f"{value:+z.1f}"
    return text + mark if found.metrics.scale == "log" else text


def _range(found: PriceList, row: dict[str, Any], low: str, high: str) -> str:
    if row[low] is None:
        return ""
    return f"{_price(found, row[low], '')} to {_price(found, row[high])}"
