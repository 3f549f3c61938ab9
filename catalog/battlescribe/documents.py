"""BattleScribe's XML, its zipped forms and New Recruit's JSON, all as element trees."""

import gc
import math
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import Any
from xml.etree.ElementTree import Element, ParseError, SubElement, fromstring
from xml.parsers import expat

import msgspec

from catalog.files import Files, read_archive, suffix
from schemas.errors import AuditError

PLAIN = (".cat", ".gst", ".json")
ZIPPED = (".catz", ".gstz")
SUFFIXES = PLAIN + ZIPPED
MAX_DEPTH = 50
MAX_BYTES = 600 * 2**20
MAX_TAGS = 8_000_000
MAX_NUMBER = 1e9

_MANY_OBJECTS = 300_000
_ROOTS = ("catalogue", "gameSystem")
_TEXTS = ("description", "comment", "readme")
_ITEMS = {
    "selectionEntries": "selectionEntry",
    "sharedSelectionEntries": "selectionEntry",
    "sharedSelectionEntryGroups": "selectionEntryGroup",
    "sharedProfiles": "profile",
    "sharedRules": "rule",
    "sharedInfoGroups": "infoGroup",
    "categoryEntries": "categoryEntry",
    "forceEntries": "forceEntry",
}


@contextmanager
def collector_paused() -> Iterator[None]:
    """Spare a big import from garbage collection, which would double its time.

    It leaves millions of objects in cycles. A command is about to end anyway, so they are set
    aside, and collected only if another import follows.
    """
    if gc.get_freeze_count() > _MANY_OBJECTS:
        gc.unfreeze()
        gc.collect()
    gc.disable()
    try:
        yield
    finally:
        if gc.get_count()[0] > _MANY_OBJECTS:
            gc.freeze()
        gc.enable()


def is_battlescribe(name: str, content: bytes) -> bool:
    """Whether a file is a catalogue or game system, and not some other JSON beside a list."""
    if suffix(name) == ".json":
        return any(f'"{root}"'.encode() in content for root in _ROOTS)
    return suffix(name) in SUFFIXES


def read_documents(files: Files) -> dict[str, Element]:
    """The root of each catalogue and game system. JSON that is neither is left out."""
    plain, size, tags = {}, 0, 0
    for name, content in _unzipped(files):
        plain[name] = content
        size += len(content)
        tags += content.count(b"{" if suffix(name) == ".json" else b"<")
        if size > MAX_BYTES or tags > MAX_TAGS:
            limit = f"{MAX_BYTES >> 20} MB or {MAX_TAGS:,} tags"
            raise AuditError(f"{name}: the source is past the limit of {limit}")
    roots = {
        name: _json(name, content) if suffix(name) == ".json" else _xml(name, content)
        for name, content in plain.items()
    }
    return {name: root for name, root in roots.items() if root is not None}


@lru_cache(maxsize=1024)
def local(tag: str) -> str:
    """A tag without its namespace."""
    return tag.rpartition("}")[2]


def parts_of(element: Element) -> dict[str, Element]:
    """An element's lists, such as `constraints`, by name."""
    return {local(part.tag): part for part in element}


def number(element: Element, attribute: str, default: float = 0) -> float:
    text = element.get(attribute)
    if not text:
        return default
    value = as_number(text)
    if value is None:
        problem = f"is not a number within {MAX_NUMBER:,.0f} of zero"
        raise AuditError(f'the {attribute} "{text[:40]}" of a {local(element.tag)} {problem}')
    return value


@lru_cache(maxsize=4096)
def as_number(text: str) -> float | None:
    try:
        value = float(text)
    except ValueError:
        return None
    return value if math.isfinite(value) and abs(value) <= MAX_NUMBER else None


def too_deep(what: str) -> AuditError:
    return AuditError(f"{what} are nested past the limit of {MAX_DEPTH} levels")


def _unzipped(files: Files) -> Iterator[tuple[str, bytes]]:
    for name, content in files.items():
        if suffix(name) in ZIPPED:
            members = read_archive(name, content, PLAIN)
            if not members:
                raise AuditError(f"{name}: holds no .cat or .gst file")
            yield from ((f"{name}/{member}", inner) for member, inner in members.items())
        elif suffix(name) in PLAIN:
            yield name, content


def _xml(name: str, content: bytes) -> Element:
    def refuse(*_: object) -> None:
        raise AuditError(f"{name}: has a DOCTYPE; BattleScribe uses none, and entities are refused")

    def stop(*_: object) -> None:
        raise StopIteration

    prolog = expat.ParserCreate()
    prolog.StartDoctypeDeclHandler, prolog.StartElementHandler = refuse, stop
    try:
        with suppress(StopIteration):
            prolog.Parse(content, True)
        root = fromstring(content)
    except (ParseError, expat.ExpatError, LookupError, ValueError) as error:
        raise AuditError(f"{name}: is not well-formed XML ({error})") from None
    if local(root.tag) not in _ROOTS:
        raise AuditError(f"{name}: is not a BattleScribe catalogue or game system")
    return root


def _json(name: str, content: bytes) -> Element | None:
    try:
        data = msgspec.json.decode(content.removeprefix(b"\xef\xbb\xbf"))
        for tag in _ROOTS:
            if isinstance(data, dict) and isinstance(data.get(tag), dict):
                return _filled(Element(tag), data[tag], 0)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise AuditError(f"{name}: is not valid JSON ({error})") from None
    except RecursionError:
        raise too_deep(f"{name}: its objects") from None
    return None


def _filled(element: Element, fields: dict[str, Any], depth: int) -> Element:
    if depth > 2 * MAX_DEPTH:
        raise RecursionError
    for key, value in fields.items():
        if type(value) is list:
            items, tag = SubElement(element, key), _ITEMS.get(key) or key[:-1]
            for item in value:
                if type(item) is dict:
                    _filled(SubElement(items, tag), item, depth + 1)
        elif value is None:
            continue
        elif key == "$text":
            element.text = str(value)
        elif key in _TEXTS:
            SubElement(element, key).text = str(value)
        else:
            element.set(key, str(value).lower() if type(value) is bool else str(value))
    return element
