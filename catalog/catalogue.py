"""A validated catalogue in memory."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import polars as pl


@dataclass(frozen=True)
class Catalogue:
    """One game's sorted tables, `units` and `faults` among them, and their default formula."""

    game: str
    formula: str
    tables: Mapping[str, pl.DataFrame]

    def __getitem__(self, table: str) -> pl.DataFrame:
        return self.tables[table]

    @cached_property
    def snapshot(self) -> str:
        """A SHA-256 of the logical content, which no library's file format can change."""
        tables = {name: frame.to_dict(as_series=False) for name, frame in self.tables.items()}
        content = json.dumps([self.game, self.formula, tables], sort_keys=True)
        return hashlib.sha256(content.encode()).hexdigest()
