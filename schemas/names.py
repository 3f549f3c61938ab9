"""Comparing names as people do."""

import difflib
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from schemas.errors import AuditError


@lru_cache(maxsize=1 << 16)
def slug(name: str) -> str:
    """Lower-case words joined by hyphens, without accents or punctuation."""
    letters = re.sub(r"[\u0300-\u036f'\u2019]", "", unicodedata.normalize("NFKD", name).casefold())
    return "-".join(re.findall(r"[^\W_]+", letters)) or name.strip()


@lru_cache(maxsize=1 << 16)
def name_key(name: str) -> str:
    """What stays the same when a name is respelt or tagged, as with `[Legends]`."""
    return slug(re.sub(r"(?<=\S)\s*\[[^\[\]]*\]\s*$", "", name))


def split_count(name: str) -> tuple[str, str | None]:
    """`Gun` and `2`, for `2x Gun`, `2 Guns`, `Gun x2` or `Gun (x2)`."""
    if found := re.fullmatch(r"(?i)(\d{1,2})(?: ?[x\u00d7])? (?!pdr|pounder|inch|[cm]m)(.+)", name):
        return found[2], found[1]
    if found := re.fullmatch(r"(.+) \(?[x\u00d7] ?(\d{1,2})\)?", name):
        return found[1], found[2]
    return name, None


def file_stem(name: str) -> str:
    """A short part of a file name that is safe on any system, whatever the name holds."""
    return "-".join(re.findall("[a-z0-9]+", slug(name)))[:40] or "x"


def nearest(name: str, known: Iterable[str], most: int = 3) -> list[str]:
    """The known names that were most likely meant."""
    names = {slug(each): each for each in known}
    containing = sorted((key for key in names if slug(name) in key), key=len)
    alike = difflib.get_close_matches(slug(name), names, most)
    return [names[key] for key in dict.fromkeys(containing + alike)][:most]


def unknown(kind: str, name: str, known: Iterable[str]) -> AuditError:
    """The error for a name that does not exist, with the nearest that do."""
    known = list(dict.fromkeys(known))
    message = f'there is no {kind} "{name}"'
    if close := nearest(name, known):
        return AuditError(f"{message}; did you mean {' or '.join(close)}?")
    if known:
        more = ", ..." if len(known) > 12 else ""
        return AuditError(f"{message}; choose from {', '.join(known[:12])}{more}")
    return AuditError(message)
