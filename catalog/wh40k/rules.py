"""A datasheet's stat lines with their saves, its keywords and its abilities."""

from functools import lru_cache

from catalog.battlescribe.entries import MISSING
from catalog.battlescribe.profiles import Profile
from catalog.wh40k import abilities
from catalog.wh40k.abilities import FEEL_NO_PAIN, Save
from catalog.wh40k.datasheet import Ability, Datasheet, Statline
from catalog.wh40k.models import statline_of
from catalog.wh40k.options import unused
from catalog.wh40k.parts import Part
from catalog.wh40k.source import is_bookkeeping
from catalog.wh40k.stats import plain, title
from schemas.tables import MAX_TEXT
from schemas.weapon_keywords import KNOWN, parse_keywords

_FEEL_NO_PAIN = "Feel No Pain"
_ROLES = {"Leader", "Support"}


def read_statlines(sheet: Datasheet, root: Part, parts: list[Part]) -> dict[Part, str]:
    """Fill the lines of stats, and return the name of each model's."""
    lines = {part: line for part in parts if part.is_model and (line := statline_of(part, root))}
    saves = [(part, save) for part in parts for text in part.texts if (save := _save(text))]
    known = {line.name.lower() for line in lines.values()}
    names = {}
    # The models of the default loadout have the first claim on a name.
    for model in sorted(lines, key=lambda model: not model.comes_with(None)):
        name, _, stats, _ = lines[model]
        if isinstance(stats, Statline):
            for part, save in saves:
                if _protects(part, save, model, name.lower(), known):
                    stats = abilities.with_save(stats, save)
            if sheet.models.get(name, stats) != stats:
                same = (key for key, other in sheet.models.items() if other == stats)
                name = next(same, None) or unused(model.name, sheet.models)
            names[model], sheet.models[name] = name, stats
    return names


def read_keywords(sheet: Datasheet, root: Part, parts: list[Part]) -> None:
    for part in parts:
        if part is root or (part.is_model and part.comes_with(None)):
            names = (title(name) for name, _ in part.selection.categories().values())
            sheet.keywords.update(name for name in names if name and not is_bookkeeping(name))
    sheet.crucible |= "Crucible" in sheet.keywords


def read_abilities(sheet: Datasheet, parts: list[Part]) -> None:
    for part in parts:
        on_weapon = bool(part.weapons) and not part.has_models
        for profile in part.texts:
            if not (found := _ability(profile, on_weapon)):
                continue
            name, ability = found
            if not part.comes_with(None):
                ability = ability._replace(default=False)
            if ability.kind == "datasheet" and not (part.has_models or part.is_group):
                ability = ability._replace(kind="wargear")
            sheet.abilities[name] = _merged(sheet.abilities.get(name), ability)
            if ability.default and ability.text:
                sheet.transport = sheet.transport or abilities.capacity(ability.text)
            if name in _ROLES and ability.text:
                written = "\n".join(text for _, text in profile.values)
                sheet.leads |= dict.fromkeys(abilities.bodyguards(written), "leader")
    for name in _ROLES & sheet.abilities.keys():
        sheet.abilities[name] = sheet.abilities[name]._replace(kind="rule")
    if "Support" in sheet.abilities:
        sheet.leads = dict.fromkeys(sheet.leads, "support")


def _merged(earlier: Ability | None, later: Ability) -> Ability:
    """One ability from two of a name, such as a rule and the datasheet's own words for it."""
    if not earlier or earlier.default != later.default:
        return earlier if earlier and earlier.default else later
    kind = "rule" if "rule" in (earlier.kind, later.kind) else earlier.kind
    return Ability(kind, earlier.value or later.value, later.default, earlier.text or later.text)


@lru_cache(maxsize=1 << 14)
def _ability(profile: Profile, on_weapon: bool) -> tuple[str, Ability] | None:
    if _is_rule(profile):
        name, value = abilities.rule_parts(profile.name)
        # Rules are also linked as a glossary, for the words in a weapon's or an ability's text.
        glossary = on_weapon or name.startswith("Anti") or (name == _FEEL_NO_PAIN and not value)
        if not name or glossary or any(each.name in KNOWN for each in parse_keywords(name)):
            return None
        return name, Ability("rule", value)
    if profile.kind == MISSING:
        return None
    name = "Transport" if profile.type == "Transport" else title(profile.name) or "Unnamed"
    if not abilities.is_save_heading(name):
        kind = "datasheet" if profile.type in ("Abilities", "Transport", "") else "mode"
        return name, Ability(kind, text=_text(profile) or None)
    save = _save(profile)
    is_pain = save and save.kind == FEEL_NO_PAIN
    return (_FEEL_NO_PAIN, Ability("rule", str(save.roll))) if save and is_pain else None


def _is_rule(profile: Profile) -> bool:
    return profile.kind == "rule" or (profile.kind == MISSING and profile.type == "rule")


def _text(profile: Profile) -> str:
    return plain(" ".join(text for _, text in profile.values))[:MAX_TEXT].strip()


@lru_cache(maxsize=1 << 14)
def _save(profile: Profile) -> Save | None:
    if _is_rule(profile):
        return abilities.save_in(plain(profile.name), "")
    is_own = profile.type in ("Abilities", "")
    return abilities.save_in(plain(profile.name), _text(profile)) if is_own else None


def _protects(part: Part, save: Save, model: Part, line: str, lines: set[str]) -> bool:
    """Whether a save that `part` shows is one that `model`, whose line is named, has by default."""
    bearer = part.bearer()
    if "bearer's unit" in save.who:
        return part.comes_with(None)
    if bearer and bearer.parent:
        return bearer is model and part.comes_with(model)
    if not part.comes_with(None) or ("bearer" in save.who and bearer is not model):
        return False
    _, excluding, excluded = save.who.partition("excluding")
    if excluding:
        return line not in excluded
    named = {each for each in lines if each in save.who or each.split()[0] in save.who.split()}
    exact = {each for each in named if each in save.who}
    return not named or line in (exact or named)
