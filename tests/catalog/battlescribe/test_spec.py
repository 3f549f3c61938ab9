"""The public cases of WarHub/battlescribe-spec, played through the reader.

BattleScribe and New Recruit disagree on some. A case passes if all of it goes as in one of them.
"""

import json
import re
import tarfile

import pytest
import yaml

from catalog.battlescribe.library import Library
from catalog.battlescribe.profiles import profiles_of
from catalog.battlescribe.selection import Selection, new_force, new_roster

DIFFERENT = {"modifier-repeat-cost-mutual-reference", "modifier-repeat-cost-self-reference"}
"""A cost that depends on itself has no right value: the editors go by the order of clicks."""


@pytest.fixture(scope="module")
def cases(shared):
    with tarfile.open(shared / "data" / "battlescribe-spec.tar.gz") as tar:
        members = [member for member in tar if member.name.endswith(".yaml")]
        return [yaml.load(tar.extractfile(member), yaml.CSafeLoader) for member in members]


def applies(case):
    """A roster's cost limits, and which costs it shows, have no bearing on a unit's price."""
    limits = re.search(r"costLimits|setCostLimit", str(case["steps"]))
    return not limits and case["id"] != "cost-type-hidden"


def as_json(data):
    """The cases give a characteristic's text as `value`, where a file has `$text`."""

    def renamed(fields):
        for each in fields.get("characteristics", []):
            each["$text"] = each.pop("value", "")
        return fields

    return json.dumps(json.loads(json.dumps(data), object_hook=renamed)).encode()


class Player:
    def __init__(self, setup):
        files = {"system.json": {"gameSystem": {"id": "system", **setup["gameSystem"]}}}
        for catalogue in setup.get("catalogues") or [{"id": "empty"}]:
            files[f"{catalogue['id']}.json"] = {"catalogue": catalogue}
        self.library = Library({name: as_json(data) for name, data in files.items()})
        self.first = (setup.get("catalogues") or [{"id": "empty"}])[0]["id"]
        self.roster = new_roster(self.library.system)
        self.made = {}

    def offered(self, force):
        documents = (*force.army.imported, self.library.system)
        return [entry for document in documents for entry in document.entries]

    def find(self, reference):
        step, what, *entry = reference.strip("${} ").split(".")[1:]
        made = self.made[step]
        if what == "selections":
            return next(each for each in made.members() if entry[0] in each.ids)
        return made

    def act(self, step):
        action = step["action"]
        force = self.find(step["forceId"]) if "forceId" in step else self.roster
        chosen = self.find(step["selectionId"]) if "selectionId" in step else None
        if action in ("addForce", "addChildForce"):
            kind = next(each for each in self.library.forces if each.id == step["forceEntryId"])
            made = new_force(force, kind, self.library.by_id[step.get("catalogueId", self.first)])
            for entry in self.offered(made):
                option = made.add(entry, 0)
                needed = 0 if option.hidden else option.least
                option.number = min(needed, 1)
                for _ in range(needed - 1):
                    made.add(entry)
        elif action == "selectEntry":
            made = force.add(next(it for it in self.offered(force) if step["entryId"] in it.ids))
        elif action == "selectChildEntry":
            made = next(each for each in chosen.members() if step["entryId"] in each.ids)
            made.number += 1
        elif action == "duplicateSelection":
            made = force.add(chosen.entry)
        else:
            made, chosen.number = chosen, step.get("count", 0)
        self.made[step.get("id")] = made
        for each in self.roster.roster.changeable:
            each.refresh()

    def everything(self, within):
        for option in within.options:
            yield option
            if option.number or option.kind == "group":
                yield from self.everything(option)

    @staticmethod
    def violations(each):
        yield from (it.id for it in each.entry.constraints if each.breaks(it))
        if each.hidden and each.total():
            yield "hidden"

    def errors(self):
        return {
            f"{name}/{broken}"
            for each in self.everything(self.roster)
            for broken in self.violations(each)
            for name in [self.owner(each.entry, broken)]
        }

    @staticmethod
    def owner(entry, constraint):
        on_link = any(each.get("id") == constraint for each in entry.element.iter("constraint"))
        return entry.link_id if on_link else entry.id

    def state(self):
        costs = self.costs(lambda kind: self.roster.total_cost(kind))
        forces = [self.force(each) for each in self.roster.options]
        return {"forces": forces, "forceCount": len(forces), "costs": costs}

    def costs(self, value):
        types = self.library.cost_types.items()
        return [{"typeId": kind, "name": name, "value": value(kind)} for kind, name in types]

    def force(self, force):
        taken = [each for each in force.members() if each.number]
        selections = [self.selection(each) for each in taken if each.kind != "force"]
        return {
            "name": force.name,
            "selections": selections,
            "selectionCount": len(selections),
            "childForces": [self.force(each) for each in taken if each.kind == "force"],
        }

    def selection(self, each: Selection):
        shown = profiles_of(each)
        return {
            "name": each.name,
            "type": each.kind,
            "number": each.number,
            "hidden": each.hidden,
            "page": each.text("page", each.entry.attribute("page")),
            "costs": self.costs(lambda kind: each.cost(kind) * each.number),
            "children": [self.selection(child) for child in each.members() if child.number],
            "categories": [
                {"entryId": key, "name": name, "primary": primary}
                for key, (name, primary) in each.categories().items()
            ],
            "rules": [{"name": it.name, **dict(it.values)} for it in shown if it.kind == "rule"],
            "profiles": [
                {
                    "name": it.name,
                    "typeName": it.type,
                    "characteristics": [{"name": name, "value": text} for name, text in it.values],
                }
                for it in shown
                if it.kind == "profile"
            ],
        }


def fits(expected, actual, key=""):
    """Whether all that is expected is there. Lists are compared in any order."""
    if isinstance(expected, dict):
        return all(fits(value, actual.get(name), name) for name, value in expected.items())
    if isinstance(expected, list):
        if not expected:
            return not actual or key in ("costs", "characteristics")
        return any(
            fits(expected[0], each) and fits(expected[1:], actual[:at] + actual[at + 1 :], key)
            for at, each in enumerate(actual)
        )
    if key == "value" and isinstance(actual, int | float):
        return actual == pytest.approx(expected)
    return str(expected) == str(actual)


def passes(case, engine):
    player = Player(case["setup"])
    for step in case["steps"]:
        if "action" in step:
            player.act(step)
            continue
        expected = dict(step["expectedState"])
        expected |= expected.pop("engines", {}).get(engine, {})
        errors = player.errors()
        if not {each["from"] for each in expected.pop("errorsContain", [])} <= errors:
            return False
        if "errors" in expected and {each["from"] for each in expected.pop("errors")} != errors:
            return False
        if expected.pop("errorCount", len(errors)) != len(errors):
            return False
        if not fits(expected, player.state()):
            return False
    return True


def test_the_public_cases_go_as_in_battlescribe_or_new_recruit(cases):
    applying = [case for case in cases if applies(case)]
    failing = {
        case["id"]
        for case in applying
        if not (passes(case, "newrecruit") or passes(case, "battlescribe"))
    }
    assert failing == DIFFERENT
    assert (len(cases), len(applying)) == (203, 196)
