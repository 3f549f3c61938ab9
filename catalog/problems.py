"""Everything that is wrong with a source, gathered so that it can be reported at once."""

from typing import NamedTuple

from schemas.errors import AuditError

MAX_LISTED = 200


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
            lines.insert(0, f"{len(self._found):,} problems")
        if lines:
            raise AuditError("\n".join(lines))
