"""A game system and its catalogues, and the links between them."""

import logging
import re
from collections.abc import Iterator
from functools import cached_property
from itertools import chain
from xml.etree.ElementTree import Element, tostring

from catalog.battlescribe.documents import local, number, parts_of, read_documents
from catalog.battlescribe.entries import Entry, Info, read_info
from catalog.files import Files
from schemas.errors import AuditError

log = logging.getLogger("audit")

_ENTRIES = ("selectionEntry", "selectionEntryGroup")
_INFOS = ("profile", "rule", "infoGroup")
_POINTS = re.compile(r"\W*(pts?|points?)\W*", re.IGNORECASE)


class Document:
    """One catalogue, or the game system."""

    def __init__(self, file: str, root: Element, library: Library) -> None:
        self.file, self.root, self.library = file, root, library
        self.id, self.name = root.get("id", ""), root.get("name", "")
        self.is_system = local(root.tag) == "gameSystem"
        self.is_library = root.get("library") == "true"
        self.parts = parts_of(root)
        self._entries: dict[str, Entry | None] = {}
        self._infos: dict[str, Info | None] = {}

    def __repr__(self) -> str:
        return f"<{self.file}>"

    @cached_property
    def entries(self) -> list[Entry]:
        """What it lists at its top level, without what it imports."""
        return Entry(self.root, self).children

    @cached_property
    def linked(self) -> list[Document]:
        """Itself and all the catalogues that it links to, nearest first."""
        return self._reached(imports_only=False)

    @cached_property
    def imported(self) -> list[Document]:
        """Itself and the catalogues whose top-level entries it offers as its own."""
        return self._reached(imports_only=True)

    @cached_property
    def absent(self) -> list[str]:
        """The names of the catalogues that it links to and the source lacks."""
        known = self.library.by_id
        links = [link for link in self._links if link.get("targetId") not in known]
        return [link.get("name") or link.get("targetId", "") for link in links]

    def entry(self, target: str, depth: int) -> Entry | None:
        if target not in self._entries:
            home = self._home_of(target, _ENTRIES)
            if home is self:
                self._entries[target] = Entry(self._indexes[_ENTRIES][target], self, depth)
            else:
                self._entries[target] = home.entry(target, depth) if home else None
        return self._entries[target]

    def info(self, target: str, depth: int) -> Info | None:
        if target not in self._infos:
            home = self._home_of(target, _INFOS)
            if home is self:
                self._infos[target] = read_info(self._indexes[_INFOS][target], self, depth)
            else:
                self._infos[target] = home.info(target, depth) if home else None
        return self._infos[target]

    def elements(self, tag: str) -> Iterator[Element]:
        """Every element of one kind, at any depth."""
        return self.root.iter(self.root.tag.removesuffix(local(self.root.tag)) + tag)

    @property
    def _links(self) -> list[Element]:
        return list(self.parts.get("catalogueLinks", ()))

    def _reached(self, imports_only: bool) -> list[Document]:
        reached = [self]
        for document in reached:
            for link in document._links:
                target = self.library.by_id.get(link.get("targetId", ""))
                wanted = not imports_only or link.get("importRootEntries") == "true"
                if target and wanted and target not in reached:
                    reached.append(target)
        return reached

    def _home_of(self, target: str, tags: tuple[str, ...]) -> Document | None:
        # Ids repeat where one army was copied from another, so the nearest file wins. A library
        # may point into the army that uses it, so in the end any file will do.
        homes = chain(self.linked, [self.library.system], self.library.catalogues)
        return next((home for home in homes if target in home._indexes[tags]), None)

    @cached_property
    def _indexes(self) -> dict[tuple[str, ...], dict[str, Element]]:
        return {
            tags: {each.get("id", ""): each for tag in tags for each in self.elements(tag)}
            for tags in (_ENTRIES, _INFOS)
        }


def _newest(documents: list[Document]) -> dict[str, Document]:
    """Of a file that is there twice: the later revision, then the one that is not tucked away."""

    def standing(document: Document) -> tuple[float, int]:
        return number(document.root, "revision"), -document.file.count("/")

    kept: dict[str, Document] = {}
    for document in sorted(documents, key=standing, reverse=True):
        newer = kept.setdefault(document.id, document)
        if newer is document or tostring(newer.root) == tostring(document.root):
            continue
        if standing(newer) == standing(document):
            raise AuditError(
                f"{newer.file} and {document.file} have one id and revision, and differ; remove one"
            )
        log.warning("%s is left out, as another copy of %s.", document.file, newer.file)
    return kept


class Library:
    """All the BattleScribe files of one source."""

    def __init__(self, files: Files) -> None:
        documents = [Document(name, root, self) for name, root in read_documents(files).items()]
        self.by_id = _newest(documents)
        documents = sorted(self.by_id.values(), key=lambda document: document.file)
        systems = [document for document in documents if document.is_system]
        if not documents:
            raise AuditError(f"{', '.join(list(files)[:3])}: no BattleScribe data was found")
        if not systems:
            raise AuditError(
                f"{documents[0].file}: its game system file (.gst or .json) is absent;"
                " import a folder that holds both"
            )
        if len(systems) > 1:
            names = " and ".join(system.file for system in systems)
            raise AuditError(f"{names} are different game systems; import them one at a time")
        self.system = systems[0]
        self.catalogues = [document for document in documents if not document.is_system]
        self.selections = 0
        """How many have been made, against the limit on a whole import."""

    def require(self, characteristic: str, game: str) -> None:
        """Refuse another game's files, which are known by lacking one of this game's stats."""
        types = self.system.elements("characteristicType")
        names = {each.get("name", "").strip().lower() for each in types}
        if names and characteristic.lower() not in names:
            raise AuditError(f'{self.system.file}: is "{self.system.name}", and not {game}')

    @cached_property
    def cost_types(self) -> dict[str, str]:
        """Each cost type's name, by its id."""
        types = self._listed("costTypes")
        return {each.get("id", ""): each.get("name", "").strip() for each in types}

    @cached_property
    def points(self) -> str:
        """The id of the cost type that an army is bought with, known by its name."""
        named = [key for key, name in self.cost_types.items() if _POINTS.fullmatch(name)]
        if not named and len(self.cost_types) != 1:
            names = ", ".join(self.cost_types.values()) or "none"
            raise AuditError(
                f"{self.system.file}: no cost type is called pts or points (it has {names})"
            )
        return (named or list(self.cost_types))[0]

    @cached_property
    def categories(self) -> dict[str, str]:
        """Each category's name, by its id."""
        return {it.get("id", ""): it.get("name", "") for it in self._listed("categoryEntries")}

    @cached_property
    def forces(self) -> list[Entry]:
        """The kinds of force. The first is an ordinary game's."""
        return [
            Entry(each, document)
            for document in (self.system, *self.catalogues)
            for each in document.elements("forceEntry")
        ]

    def _listed(self, part: str) -> Iterator[Element]:
        for document in (self.system, *self.catalogues):
            yield from document.parts.get(part, ())
