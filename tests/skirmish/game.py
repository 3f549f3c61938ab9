"""A fourth game, added as docs/architecture.md says. The game-blind tests are played on it."""

import msgspec
import polars as pl

from audits.game import REMARKS, TERMS, Costing, Game
from audits.regression.design import Design, Feature
from catalog.importer import Importer
from catalog.sheets import cells
from catalog.sheets.forms import Form
from schemas.names import slug
from schemas.tables import text, units_table, whole

UNITS = units_table(
    "Fighters",
    {
        "move_in": whole("Inches in one move", 0, 30, title="move", show='{}"'),
        "attack": whole("Dice in one attack", 0, 20),
        "trick": text("A special rule", nullable=True),
    },
)
FORM = Form("fighters", ("faction", "name", "points", "move", "attack"), ("id", "trick"))


def from_sheets(sheets, draft):
    for row in sheets["fighters"]:
        draft.add(
            "units",
            row.place,
            unit_id=row.text("id") or slug(f"{row.text('faction')} {row.text('name')}"),
            faction=row.text("faction"),
            unit=row.text("name"),
            published=row.get("points", cells.points),
            unpriced="It is a titan" if row.text("trick") == "titan" else None,
            move_in=row.need("move", cells.whole),
            attack=row.need("attack", cells.whole),
            trick=row.text("trick"),
        )


def to_sheets(catalogue):
    names = {"unit_id": "id", "unit": "name", "published": "points", "move_in": "move"}
    return {"fighters": catalogue["units"].drop("unpriced").rename(names)}


class Prices(msgspec.Struct, forbid_unknown_fields=True):
    move: float
    attack: float


def cost(catalogue, formula):
    prices, units = formula.read(Prices), catalogue["units"]
    terms = [
        (unit_id, term, str(stat), stat * price)
        for unit_id, move, attack in units.select("unit_id", "move_in", "attack").iter_rows()
        for term, stat, price in (("move", move, prices.move), ("attack", attack, prices.attack))
    ]
    remarks = units.select("unit_id", reason="trick").drop_nulls()
    return Costing(pl.DataFrame(terms, TERMS, orient="row"), remarks)


def design(catalogue, formula):
    units = catalogue["units"].filter(pl.col("unpriced").is_null())
    return Design(
        units.select("unit_id", "faction", "published"),
        (Feature("move", "stats", "+1"), Feature("attack", "stats", "+1")),
        units.select("move_in", "attack").cast(pl.Float64).to_numpy(),
        pl.DataFrame(schema=REMARKS),
    )


GAME = Game(Importer("skirmish", (UNITS,), "plain", (FORM,), from_sheets, to_sheets), design, cost)
