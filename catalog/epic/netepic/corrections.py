"""Corrections to the source's text. Each names the text that it mends, and lapses with it."""

import tomllib
from pathlib import Path, PurePosixPath
from typing import Annotated, Literal

import msgspec

from catalog.epic.vocabulary import word
from catalog.files import Files
from catalog.text import tidy
from schemas.errors import AuditError

FILE = "corrections.toml"


class Correction(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    """The model's name, or the card's for `points`."""
    field: Literal["type", "move", "save", "caf", "morale", "weapons", "points"]
    was: str | int
    """What the source says: the whole field, or one line of `weapons`."""
    now: str | int
    reason: Annotated[str, msgspec.Meta(min_length=1)]
    faction: str = ""


class _File(msgspec.Struct, forbid_unknown_fields=True):
    correction: list[Correction] = []


class Corrections:
    """The user's corrections, among a source's files, and then the shipped ones."""

    def __init__(self, files: Files) -> None:
        own = [name for name in files if PurePosixPath(name).name.lower() == FILE]
        self.unused = [each for name in own for each in _read(name, files[name])]
        """The user's that have matched nothing so far."""
        self._by_text: dict[tuple[str, str, str], list[Correction]] = {}
        for each in [*self.unused, *_read(FILE, Path(__file__).with_name(FILE).read_bytes())]:
            self._by_text.setdefault(_key(each.name, each.field, each.was), []).append(each)

    def find(self, faction: str, name: str, field: str, text: str) -> Correction | None:
        for each in self._by_text.get(_key(name, field, text), ()):
            if not each.faction or word(each.faction) == word(faction):
                self.unused = [other for other in self.unused if other is not each]
                return each
        return None


def _key(name: str, field: str, text: str | int) -> tuple[str, str, str]:
    return word(name), field, tidy(str(text)).replace(" ", "").casefold()


def _read(name: str, content: bytes) -> list[Correction]:
    try:
        return msgspec.convert(tomllib.loads(content.decode("utf-8-sig")), _File).correction
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise AuditError(f"{name}: is not a corrections file: {error}") from None
