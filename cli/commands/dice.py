"""`audit dice`: one exact Warhammer 40,000 attack."""

from enum import StrEnum
from typing import Annotated, Any

import typer

from cli.options import Format, FormatOption, VersionOption, WorkspaceOption
from cli.output import say
from schemas.errors import AuditError


class Again(StrEnum):
    none = "none"
    ones = "ones"
    failed = "failed"
    fish = "fish"


def _option(panel: str, text: str, *flag: str, **settings: Any) -> Any:
    return typer.Option(*flag, help=text, rich_help_panel=panel, case_sensitive=False, **settings)


def _attacker(text: str, *flag: str, **settings: Any) -> Any:
    return _option("Attacker", text, *flag, **settings)


def _target(text: str, *flag: str, **settings: Any) -> Any:
    return _option("Target", text, *flag, **settings)


def _situation(text: str, *flag: str) -> Any:
    return _option("Situation", text, *flag)


def dice(
    unit: Annotated[str | None, _attacker("A datasheet, in place of one weapon's numbers.")] = None,
    faction: Annotated[str | None, _attacker("Its faction, if several have that name.")] = None,
    default_loadout: Annotated[
        bool, _attacker("Its default weapons, not its best free ones.", "--default-loadout")
    ] = False,
    attacks: Annotated[str | None, _attacker("All the attacks: 20, or D6+3.")] = None,
    skill: Annotated[str | None, _attacker("BS or WS: 3 or 3+.")] = None,
    strength: Annotated[int | None, _attacker("Strength.", min=1, max=1000)] = None,
    ap: Annotated[
        int | None, _attacker("-2 and 2 are the same. Default: 0.", min=-10, max=10)
    ] = None,
    damage: Annotated[str | None, _attacker("2, or D6+1. Default: 1.")] = None,
    keywords: Annotated[str, _attacker("Weapon keywords, between commas.")] = "",
    hit_modifier: Annotated[int, _attacker("All modifiers to the hit roll, summed.")] = 0,
    wound_modifier: Annotated[int, _attacker("All modifiers to the wound roll, summed.")] = 0,
    reroll_hits: Annotated[Again, _attacker("fish re-rolls all but criticals.")] = Again.none,
    reroll_wounds: Annotated[Again, _attacker("As --reroll-hits.")] = Again.none,
    critical_hit: Annotated[str, _attacker("The roll that is a critical hit.")] = "6",
    critical_wound: Annotated[str, _attacker("The roll that is a critical wound.")] = "6",
    target: Annotated[str | None, _target("A datasheet. Numbers below replace its own.")] = None,
    target_faction: Annotated[
        str | None, _target("Its faction, if several have that name.")
    ] = None,
    toughness: Annotated[int | None, _target("Toughness.", min=1, max=1000)] = None,
    save: Annotated[str | None, _target("Armour save: 3 or 3+. 7 is none.")] = None,
    invulnerable: Annotated[str | None, _target("Invulnerable save.")] = None,
    feel_no_pain: Annotated[str | None, _target("Feel No Pain.")] = None,
    wounds: Annotated[int | None, _target("Wounds of each model. Default: 1.", min=1)] = None,
    models: Annotated[int | None, _target("Models in the unit. Default: 1.", min=1)] = None,
    target_keywords: Annotated[str, _target("For Anti: Infantry, Psyker.")] = "",
    stealth: Annotated[bool, _target("It has Stealth.", "--stealth")] = False,
    damage_reduction: Annotated[int, _target("Taken off damage, down to 1.", min=0, max=100)] = 0,
    halve_damage: Annotated[
        bool, _target("Damage is halved, rounding up.", "--halve-damage")
    ] = False,
    reroll_saves: Annotated[Again, _target("Saves that are rolled again.")] = Again.none,
    edition: Annotated[
        str | None, _situation("10e or 11e. Default: the units' own, or 11e.")
    ] = None,
    melee: Annotated[bool, _situation("Fight, and do not shoot.", "--melee")] = False,
    half_range: Annotated[bool, _situation("For Rapid Fire and Melta.", "--half-range")] = False,
    cover: Annotated[bool, _situation("The target has cover.", "--cover")] = False,
    charged: Annotated[bool, _situation("For Lance.", "--charged")] = False,
    stationary: Annotated[bool, _situation("For Heavy.", "--stationary")] = False,
    unseen: Annotated[bool, _situation("For Indirect Fire.", "--unseen")] = False,
    decline_lethal_hits: Annotated[
        bool, _situation("In 11e, roll to wound if that does better.", "--decline-lethal-hits")
    ] = False,
    version: VersionOption = None,
    format: FormatOption = Format.table,
    workspace: WorkspaceOption = None,
) -> None:
    """Work out one Warhammer 40,000 attack exactly, and draw what it can do.

    \b
    audit dice --attacks 20 --skill 3 --strength 4 --toughness 4 --save 3
    audit dice --unit "Hellblaster Squad" --target Carnifexes --cover
    """
    from audits.wh40k.attack import NO_SAVE, Reroll, Situation, Target, Weapon
    from audits.wh40k.editions import edition_key, editions
    from audits.wh40k.matchup import Bonuses, Line, play, typed_dice, typed_keywords, typed_roll
    from cli.outcome import show_outcome

    if unit and (attacks, skill, strength, ap, damage) != (None,) * 5:
        raise AuditError("give --unit or a weapon's numbers (--attacks and so on), not both")
    if not unit:
        _need("--unit", attacks=attacks, strength=strength)
    if not target:
        _need("--target", toughness=toughness, save=save)
    attacker = defender = None
    notes = []
    if unit or target:
        from audits.wh40k.named import datasheet_named, lines_of
        from cli.session import open_game

        auditor = open_game("wh40k", workspace)
        chosen = auditor.version(version)
        catalogue = auditor.catalogue(chosen)
        if target:
            target, defender = datasheet_named(
                catalogue, target, target_faction, "--target-faction"
            )
        if unit:
            unit, attacker = datasheet_named(catalogue, unit, faction)
        edition = edition or next(str(each.edition) for each in (attacker, defender) if each)
        notes.append(
            f"Datasheets of {chosen.name}, without the abilities that only their text gives."
        )
    edition = edition_key(edition or list(editions())[-1])
    flags = stationary, half_range, cover, charged, unseen, decline_lethal_hits
    situation = Situation(editions()[edition], *flags)
    bonuses = Bonuses(
        keywords,
        hit_modifier,
        wound_modifier,
        Reroll[reroll_hits.upper()],
        Reroll[reroll_wounds.upper()],
        min(typed_roll("--critical-hit", critical_hit), 6),
        min(typed_roll("--critical-wound", critical_wound), 6),
    )

    body = defender.models[0].against(melee=melee) if defender else Target(1, NO_SAVE, 1)
    if defender and len({model.body for model in defender.models}) > 1:
        notes.append(f"Every model in the target has the stats of {defender.models[0].name}.")
    rolls = {"save": save, "invulnerable": invulnerable, "feel_no_pain": feel_no_pain}
    given: dict[str, Any] = {
        name: typed_roll(_flag(name), text) for name, text in rolls.items() if text is not None
    }
    body = body._replace(
        toughness=toughness or body.toughness,
        wounds=wounds or body.wounds,
        models=models or body.models,
        keywords=body.keywords | typed_keywords(target_keywords),
        stealth=stealth or body.stealth,
        damage_reduction=damage_reduction,
        halve_damage=halve_damage,
        reroll_saves=min(Reroll[reroll_saves.upper()], Reroll.FAILED),
        **given,
    )

    if attacker:
        best = not default_loadout
        lines = lines_of(attacker, body, situation, bonuses.given_to, melee=melee, best=best)
        if not lines:
            notes.append(f"{unit} has no weapon for this{'' if melee else '; try --melee'}.")
    else:
        to_hit = typed_roll("--skill", skill or "")
        shots, harm = typed_dice("--attacks", attacks or ""), typed_dice("--damage", damage or "1")
        weapon = bonuses.given_to(Weapon(shots, to_hit, strength or 1, -abs(ap or 0), harm, melee))
        if not weapon.torrent and not (skill or "").strip()[:1].isdigit():
            raise AuditError("give --skill, or --keywords Torrent for a weapon that always hits")
        lines = [Line(f"{shots} attacks", weapon)]

    steps = play(lines, body, situation)
    declined = play(lines, body, situation._replace(decline_lethal_hits=True))[-1].wounds_removed
    if declined > steps[-1].wounds_removed + 1e-9:
        notes.append(f"With --decline-lethal-hits it would remove {declined:.2f} wounds.")
    against = target or f"T{body.toughness}"
    size = f"{body.models} x {body.wounds} wounds"
    say(f"{unit or lines[0].name} into {against} ({size}), {edition}", format, heading=True)
    show_outcome(lines if unit else [], steps, format)
    for text in notes:
        say(text, format)


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _need(instead: str, **options: object) -> None:
    if missing := [_flag(name) for name, value in options.items() if value is None]:
        raise AuditError(f"give {' and '.join(missing)}, or name a datasheet with {instead}")
