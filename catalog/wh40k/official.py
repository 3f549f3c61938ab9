"""The official price list, as the YAML files of BSData/wh40k-11e-mfm."""

from typing import Annotated

import msgspec
import yaml

from catalog.files import Files
from schemas.errors import AuditError

MAX_DEPTH = 20


class Cost(msgspec.Struct):
    models: Annotated[int, msgspec.Meta(ge=0, le=10_000)]
    points: Annotated[int, msgspec.Meta(ge=0, le=10**9)]
    desc: str = ""
    """Which models they are, where a number alone does not say."""
    addon: bool = False


class Tier(msgspec.Struct):
    range: Annotated[str, msgspec.Meta(pattern=r"^\[[1-9][0-9]?, ?[0-9]*[\])]$")]
    """The copies that pay these costs: `[1,2]`, `[3,)`."""
    costs: list[Cost]

    @property
    def from_copy(self) -> int:
        return int(self.range[1:].partition(",")[0])


class Wargear(msgspec.Struct):
    item: str
    points: Annotated[int, msgspec.Meta(ge=0, le=10**9)]


class Unit(msgspec.Struct, rename="camel"):
    name: str
    pricing: Annotated[list[Tier], msgspec.Meta(min_length=1)]
    wargear: list[Wargear] = []
    legends: bool = False
    group_title: str = ""
    """The heading that it is under, which for a borrowed unit is often its own army."""


class Army(msgspec.Struct):
    name: str
    units: list[Unit]
    version: str | float = ""
    parent: str = ""


def read_official(files: Files) -> list[Army]:
    """The armies of a price list. YAML files of other kinds are left out."""
    armies = []
    for name, content in files.items():
        try:
            _check_plain(name, content)
            data = yaml.load(content, yaml.CSafeLoader)
            if isinstance(data, dict) and "units" in data:
                armies.append(msgspec.convert(data, Army))
        except (yaml.YAMLError, msgspec.ValidationError, ValueError) as error:
            raise AuditError(
                f"{name}: is not a price list ({' '.join(str(error).split())})"
            ) from None
    if not armies:
        raise AuditError(
            "no official prices were found; give the repository BSData/wh40k-11e-mfm,"
            " or a folder of its YAML files"
        )
    return armies


def _check_plain(name: str, content: bytes) -> None:
    depth = 0
    for event in yaml.parse(content, yaml.CSafeLoader):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH or isinstance(event, yaml.AliasEvent):
            raise AuditError(f"{name}: has YAML aliases, or is nested past {MAX_DEPTH} levels")
