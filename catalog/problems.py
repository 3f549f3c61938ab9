"""Everything that is wrong with a source, gathered so that it can be reported at once."""

from typing import NamedTuple

from schemas.errors import AuditError

MAX_LISTED = 200
MAX_FOUND = 5_000


class Place(NamedTuple):
    """A file or sheet, and the row in it as a spreadsheet would number it."""

    file: str
    row: int = 0

    def __str__(self) -> str:
        return f"{self.file}, row {self.row}" if self.row else self.file


class Problems:
    """Faults that stop an import."""

    def __init__(self) -> None:
        self._found: dict[tuple[Place, str, str], None] = {}

    def add(self, place: Place, column: str, problem: str) -> None:
        self._found[place, column, problem] = None
        if len(self._found) == MAX_FOUND:
            self.raise_any()

    def places(self) -> set[Place]:
        return {place for place, _, _ in self._found}

    def raise_any(self) -> None:
        lines = [
            f"{place}{', ' if column else ''}{column}: {problem}"
            for place, column, problem in sorted(self._found, key=lambda found: found[0])
        ]
        if len(lines) > MAX_LISTED:
            lines[MAX_LISTED:] = [f"... and {len(lines) - MAX_LISTED:,} more"]
        if len(lines) > 1:
            stopped = ", at which the reading stopped" * (len(self._found) == MAX_FOUND)
            lines.insert(0, f"{len(self._found):,} problems{stopped}")
        if lines:
            raise AuditError("\n".join(lines))
