"""The games, each loaded only when it is needed."""

from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from schemas.names import unknown

if TYPE_CHECKING:
    from audits.game import Game
    from catalog.importer import Importer

GAMES = {
    "epic": "audits.epic.game",
    "heroscape": "audits.heroscape.game",
    "wh40k": "audits.wh40k.game",
}
"""Each game's module, which defines GAME and has a `formulas` folder beside it."""


def game_name(name: str) -> str:
    if name.lower() not in GAMES:
        raise unknown("game", name, GAMES)
    return name.lower()


def load_game(name: str) -> Game:
    game: Game = import_module(GAMES[name]).GAME
    return game


def load_importer(module: str) -> Importer:
    importer: Importer = import_module(module).GAME.importer
    return importer


def formula_folder(name: str) -> Path:
    spec = find_spec(GAMES[name])
    assert spec and spec.origin
    return Path(spec.origin).parent / "formulas"
