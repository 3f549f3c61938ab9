"""Units with a perk taken out of the dice, to see what the dice credit it with."""

from statistics import median_low

from audits.wh40k.attack import NO_SAVE
from audits.wh40k.datasheet import Datasheet, Profile


def without_feel_no_pain(sheet: Datasheet) -> Datasheet:
    models = (m._replace(body=m.body._replace(feel_no_pain=NO_SAVE)) for m in sheet.models)
    return sheet._replace(models=tuple(models))


def without_keywords(sheet: Datasheet, names: frozenset[str]) -> Datasheet:
    """A weapon that loses Torrent rolls to hit as the unit's other weapons do."""
    skills = [profile.dice.skill for profile in sheet.profiles if not profile.dice.torrent]

    def stripped(profile: Profile) -> Profile:
        dice = profile.dice
        if "Torrent" in names and dice.torrent:
            dice = dice._replace(torrent=False, skill=median_low(skills or [4]))
        kept = tuple(keyword for keyword in profile.keywords if keyword.name not in names)
        return profile._replace(dice=dice, keywords=kept)

    return sheet._replace(profiles=tuple(map(stripped, sheet.profiles)))
