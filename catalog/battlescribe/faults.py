"""Mistakes in a community's files, which an import records and carries on past."""

from collections.abc import Iterable
from typing import NamedTuple

from catalog.draft import Draft
from catalog.problems import Place


class Fault(NamedTuple):
    """A row of the `faults` table, without its file and its unit."""

    field: str
    text: str
    problem: str
    correction: str | None = None


def add_faults(
    draft: Draft, file: str, faults: Iterable[Fault], unit_id: str | None = None
) -> None:
    for fault in faults:
        draft.add("faults", Place(file), unit_id=unit_id, file=file, **fault._asdict())
