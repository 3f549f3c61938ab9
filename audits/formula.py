"""Formula files: TOML parameters, which a user's file can extend."""

import hashlib
import json
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

import msgspec

from schemas.errors import AuditError
from schemas.names import unknown


class Rules(msgspec.Struct, frozen=True):
    """The parameters that mean the same in every game."""

    description: str = ""
    source: str = ""
    step: Annotated[int, msgspec.Meta(ge=1, le=10_000)] = 1
    """`expected` is the cost rounded to a multiple of this."""
    tolerance: Annotated[float, msgspec.Meta(ge=0)] | None = None
    """A price this near the computed cost is fair. Without it, only `expected` is."""
    fit: dict[str, Any] | None = None
    """How to fit the formula to the catalogue that it audits."""
    model: dict[str, Any] | None = None
    """The prices that a fit found, which are then used as they stand."""


@dataclass(frozen=True)
class Formula:
    """A formula file with everything that it extends folded in. Decimals stay exact."""

    name: str
    parameters: Mapping[str, Any]
    path: Path | None = None

    @cached_property
    def rules(self) -> Rules:
        return self._convert(self.parameters, Rules)

    @property
    def fitted(self) -> bool:
        """Whether a unit's cost depends on the other units in its catalogue."""
        return self.rules.fit is not None and self.rules.model is None

    @cached_property
    def digest(self) -> str:
        content = json.dumps(self.parameters, sort_keys=True, default=str)
        return hashlib.sha256(content.encode()).hexdigest()

    def read[T](self, shape: type[T], section: str | None = None) -> T:
        """One section, or else the game's own parameters, as a checked msgspec struct."""
        if section:
            return self._convert(self.parameters.get(section, {}), shape, f"[{section}] ")
        own = {k: v for k, v in self.parameters.items() if k not in Rules.__struct_fields__}
        return self._convert(own, shape)

    def _convert[T](self, parameters: Mapping[str, Any], shape: type[T], where: str = "") -> T:
        try:
            return msgspec.convert(parameters, shape)
        except msgspec.ValidationError as error:
            lacking = "missing required field" in str(error)
            mend = '; to change only some parameters, start with extend = "NAME"' * lacking
            raise AuditError(f"{self.path or self.name}: {where}{error}{mend}") from None


def built_in_formulas(folder: Path) -> list[str]:
    return sorted(file.stem for file in folder.glob("*.toml"))


def load_formula(name: str, folder: Path) -> Formula:
    """A built-in formula of `folder` by name, or a user's by path."""
    path = _find(name, folder, Path())
    label = path.stem
    if path.parent != folder and label in built_in_formulas(folder):
        label = path.name
    return Formula(label, _parameters(path, folder, ()), path)


def _find(name: str, folder: Path, beside: Path) -> Path:
    if name.lower() in built_in_formulas(folder):
        return folder / f"{name.lower()}.toml"
    if (beside / name).is_file():
        return (beside / name).resolve()
    if name.endswith(".toml"):
        raise AuditError(f"{beside / name}: there is no such formula file")
    raise unknown("formula", name, built_in_formulas(folder))


def _parameters(path: Path, folder: Path, extending: tuple[Path, ...]) -> dict[str, Any]:
    if path in extending:
        raise AuditError(f"{path}: extends itself")
    try:
        own = tomllib.loads(path.read_text("utf-8-sig"), parse_float=_decimal)
    except (ValueError, RecursionError) as error:
        raise AuditError(f"{path}: is not valid UTF-8 TOML: {error}") from None
    if (base := own.pop("extend", None)) is None:
        return own
    inherited = _parameters(_find(str(base), folder, path.parent), folder, (*extending, path))
    return _merged(inherited, own)


def _decimal(text: str) -> Decimal:
    value = Decimal(text)
    if not value.is_finite() or abs(value.adjusted()) > 300:
        raise ValueError(f"{text} is not a usable number")
    return value


def _merged(base: dict[str, Any], patch: dict[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in patch.items():
        tables = isinstance(value, dict) and isinstance(base.get(key), dict)
        merged[key] = _merged(base[key], value) if tables else value
    return merged
