"""Datasheets, found by name, as the two sides of a matchup."""

from collections.abc import Callable

from audits.matching import find_unit
from audits.wh40k.attack import Situation, Target, Weapon
from audits.wh40k.datasheet import Datasheet, datasheets, obstacle
from audits.wh40k.loadout import NoLoadoutError
from audits.wh40k.matchup import Line
from audits.wh40k.volleys import turns
from catalog.catalogue import Catalogue
from schemas.errors import AuditError


def datasheet_named(
    catalogue: Catalogue, name: str, faction: str | None, option: str = "--faction"
) -> tuple[str, Datasheet]:
    """The unit's name as the catalogue spells it, and its datasheet. `option` gave the faction."""
    units = catalogue["units"]
    try:
        row = units.filter(unit_id=find_unit(name, units, faction).unit_id)
    except AuditError as error:
        raise AuditError(str(error).replace("--faction", option)) from None
    [sheet] = datasheets(catalogue, row)
    if reason := row["unpriced"].item() or obstacle(sheet):
        raise AuditError(f"{row['unit'].item()} cannot be played: {reason}")
    return row["unit"].item(), sheet


def lines_of(
    sheet: Datasheet,
    target: Target,
    situation: Situation,
    improved: Callable[[Weapon], Weapon],
    *,
    melee: bool,
    best: bool,
) -> list[Line]:
    """What the unit attacks with in one phase, from the loadout that is best for that phase."""

    def armed(weapon: Weapon) -> Weapon | None:
        usable = weapon.melee == melee and (weapon.indirect_fire or not situation.unseen)
        return improved(weapon) if usable else None

    try:
        [turn] = turns(sheet, [target], situation, best=best, armed=armed)
    except NoLoadoutError as error:
        raise AuditError(f"--unit: {error}; add --default-loadout") from None
    return [Line(each.profile.name, each.weapon, each.copies) for each in turn]
