from functools import cache
from importlib.resources import files

import pytest

from audits.findings import cost, judge
from audits.formula import load_formula
from audits.heroscape.game import GAME
from audits.registry import formula_folder

HEADER = "name,type,life,figures,move,range,attack,defense,points,powers\n"


@pytest.fixture(scope="session")
def built_in():
    """built_in("printed") is that version's catalogue."""

    @cache
    def read(label):
        folder = files("catalog") / "data" / "heroscape"
        names = ("cards.csv", "powers.csv", f"{label}/prices.csv")
        return GAME.importer.read({name: (folder / name).read_bytes() for name in names})

    return read


@pytest.fixture
def formula(tmp_path):
    """formula("yace", "tolerance = 5") is a built-in formula, with a patch if one is given."""

    def load(name="yace", patch=""):
        if patch:
            (tmp_path / "mine.toml").write_text(f'extend = "{name}"\n{patch}')
            name = str(tmp_path / "mine.toml")
        return load_formula(name, formula_folder("heroscape"))

    return load


@pytest.fixture
def card(formula):
    """The finding for one card, with its `terms` as {term: (input, points)}."""

    def price(stats, powers="", name="yace", patch="", points=""):
        sheet = f'{HEADER}Card,{stats},{points},"{powers}"'
        catalogue, chosen = GAME.importer.read({"mine.csv": sheet.encode()}), formula(name, patch)
        findings, terms = judge(catalogue["units"], cost(GAME, catalogue, chosen), chosen)
        rows = terms.select("term", "input", "points").rows()
        return findings.row(0, named=True) | {"terms": {term: rest for term, *rest in rows}}

    return price
