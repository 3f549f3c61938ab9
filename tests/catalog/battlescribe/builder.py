"""Small BattleScribe sources for tests, written as New Recruit's JSON or as XML."""

import json
from xml.etree.ElementTree import Element, SubElement, tostring

from schemas.names import slug

POINTS = "cost-1"
_LISTS = {"entry": "selectionEntries", "group": "selectionEntryGroups"}
_ITEMS = {"sharedSelectionEntries": "selectionEntry", "sharedProfiles": "profile"}


def node(into, *parts, **fields):
    """An element for the list `into` of its parent. Each part goes into the list that it names."""
    made = {"into": _LISTS.get(into, into), **fields}
    for part in parts:
        made.setdefault(part["into"], []).append({k: v for k, v in part.items() if k != "into"})
    return made


def bounds(key, least, most):
    return [
        constraint(kind, value, id=f"{key}-{kind}")
        for kind, value in (("min", least), ("max", most))
        if value is not None
    ]


def constraint(kind, value, scope="parent", **fields):
    fields = {"id": f"{kind}-{scope}", "field": "selections", "shared": True, **fields}
    return node("constraints", type=kind, value=value, scope=scope, **fields)


def entry(name, *parts, type="upgrade", least=None, most=None, points=None, **fields):
    key = fields.pop("id", slug(name))
    costs = [node("costs", typeId=POINTS, value=points)] if points is not None else []
    limits = bounds(key, least, most)
    return node("entry", *parts, *costs, *limits, id=key, name=name, type=type, **fields)


def group(name, *parts, least=None, most=None, default=None):
    key, limits = slug(name), bounds(slug(name), least, most)
    return node("group", *parts, *limits, id=key, name=name, defaultSelectionEntryId=default)


def link(name, *parts, least=None, most=None, **fields):
    fields = {"id": f"to-{slug(name)}", "targetId": slug(name), **fields}
    return node("entryLinks", *parts, *bounds(fields["id"], least, most), name=name, **fields)


def shared(part):
    return {**part, "into": "sharedSelectionEntries"}


def condition(kind, value, child, scope="root-entry", into="conditions", **fields):
    fields = {"field": "selections", "includeChildSelections": True, "shared": True, **fields}
    return node(into, type=kind, value=value, childId=child, scope=scope, **fields)


def modifier(kind, field, value, *parts, **fields):
    return node("modifiers", *parts, type=kind, field=field, value=value, **fields)


def profile(name, type, *parts, **values):
    cells = [
        node("characteristics", name=key, typeId=key, **{"$text": text})
        for key, text in values.items()
    ]
    return node("profiles", *cells, *parts, id=f"profile-{slug(name)}", name=name, typeName=type)


def catalogue(name, *parts, links=(), library=False):
    linked = [
        node("catalogueLinks", name=each, targetId=slug(each), importRootEntries=True)
        for each in links
    ]
    return node("catalogue", *parts, *linked, id=slug(name), name=name, library=library)


def system(*parts, name="Warhammer 40,000 10th Edition"):
    costs = [node("costTypes", id="points", name=" VP"), node("costTypes", id=POINTS, name="pts")]
    force = node("forceEntries", id="army", name="Army Roster")
    return node("gameSystem", *costs, force, *parts, id="system", name=name)


def as_json(*documents):
    return {
        f"{each['id']}.json": json.dumps({each["into"]: each}).encode()
        for each in _with_system(documents)
    }


def as_xml(*documents):
    files = {}
    for each in _with_system(documents):
        root = Element(each["into"], xmlns=f"http://www.battlescribe.net/schema/{each['into']}")
        ending = "gst" if each["into"] == "gameSystem" else "cat"
        files[f"{each['id']}.{ending}"] = tostring(_xml(root, each), "utf-8")
    return files


def _with_system(documents):
    has_system = any(each["into"] == "gameSystem" for each in documents)
    return documents if has_system else (*documents, system())


def _xml(element, fields):
    for key, value in fields.items():
        if isinstance(value, list):
            items = SubElement(element, key)
            tag = _ITEMS.get(key) or (f"{key[:-3]}y" if key.endswith("ies") else key[:-1])
            for item in value:
                _xml(SubElement(items, tag), item)
        elif key == "$text":
            element.text = value
        elif value is not None:
            element.set(key, str(value).lower() if isinstance(value, bool) else str(value))
    return element
