"""The things of one dimension, found by the names and ids that people write for them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from sayso.catalog.events import Fields
from sayso.catalog.index import values_of
from sayso.matching.names import NameIndex, stressed
from sayso.matching.words import words
from sayso.onboarding.report import quoted, some
from sayso.onboarding.vocabulary import ABBREVIATIONS, CELLS, PATTERNS, Kind, key_of, label_of, singular

GROUPING_FIELDS = ("category", "specialty", "role")
LONGEST_RUN = 5  # a name is cut into no more pieces than this by the commas within it
_HARD_BREAK = re.compile(r"\s*[\n;,|•]\s*")
_SOFT_BREAK = re.compile(r"\s*(?:[/&+]|\band\b|\bor\b)\s*")


@dataclass(eq=False, slots=True)
class Thing:
    dimension: str
    id: str
    fields: Fields
    is_new: bool = True
    code: str = ""
    """Its id in its table, if it has one."""

    @property
    def name(self) -> str:
        return str(self.fields.get("name") or self.id)


@dataclass(slots=True)
class Named:
    """What a cell names."""

    things: list[Thing] = field(default_factory=list)
    exact: int = 0
    """How many of its pieces were a name or an id."""
    groups: list[str] = field(default_factory=list)
    """The keys of the categories that it names."""
    guesses: list[str] = field(default_factory=list)
    misses: list[str] = field(default_factory=list)
    everything: bool = False


@lru_cache(maxsize=200_000)
def name_key(text: str) -> str:
    """The same whatever the case, punctuation, title, abbreviations or order of words."""
    said = stressed(text.replace("+", " plus ") if text.endswith("+") else text)
    return " ".join(sorted(ABBREVIATIONS.get(word, word) for word in said)) or text


def categories_of(fields: Fields) -> set[str]:
    """The keys of the categories, specialties and roles by which a cell may name it."""
    return {_group_key(str(value)) for key in GROUPING_FIELDS for value in values_of(fields, key)}


def pieces_of(cell: str) -> list[str]:
    return [piece for piece in _HARD_BREAK.split(cell) if piece and piece.lower() not in CELLS["nothing"]]


class Group:
    """The things of one dimension."""

    def __init__(self, id: str, kind: Kind) -> None:
        self.id, self.kind, self.label = id, kind, label_of(id)
        self.things: dict[str, Thing] = {}
        self.defined_here = False
        self._by_name: dict[str, list[Thing]] = defaultdict(list)
        self._by_code: dict[str, Thing] = {}
        self._copies: dict[str, int] = defaultdict(int)
        self._loose: _LooseNames | None = None
        self._read: dict[tuple[str, bool], Named] = {}

    def add(self, thing: Thing) -> Thing:
        self.things[thing.id] = self._by_code[_code(thing.id)] = thing
        self.know_as(thing, [thing.name, *thing.fields.get("aliases", ())])
        return thing

    def know_as(self, thing: Thing, names: Iterable[str], code: str = "") -> None:
        for key in map(name_key, names):
            if thing not in self._by_name[key][-1:]:
                self._by_name[key].append(thing)
        if code:
            self._by_code[_code(code)] = thing
        self._loose, self._read = None, {}

    def free_id(self, name: str) -> str:
        id = stem = key_of(name.replace("'", "").lower(), "-") or self.id.lower()
        while id in self.things:
            self._copies[stem] += 1
            id = f"{stem}-{self._copies[stem] + 1}"
        return id

    def called(self, name: str) -> list[Thing]:
        return self._by_name.get(name_key(name), [])

    def exactly(self, text: str) -> list[Thing]:
        coded = self._by_code.get(_code(text))
        found = self.called(text)
        return list(dict.fromkeys(found)) if found else [coded] if coded else []

    def read(self, cell: str, guess: bool = True) -> Named:
        """Reads a list of names, ids and categories, or "All". A name may itself hold a comma or a slash."""
        if (cell, guess) not in self._read:
            named = self._read[cell, guess] = Named()
            if not self.exactly(cell) and (every := PATTERNS["everything"].match(cell)) and not self._members(cell):
                less = self.read((every["less"] or "").strip(), guess)
                named.things = [thing for thing in self.things.values() if thing not in less.things]
                named.misses, named.guesses, named.everything = less.misses, less.guesses, True
            else:
                self._read_pieces(pieces_of(cell), named, guess)
        return self._read[cell, guess]

    def _read_pieces(self, pieces: list[str], named: Named, guess: bool) -> None:
        for piece, found in self._runs(pieces):
            parts = [part for part in _SOFT_BREAK.split(piece) if part]
            if len(found) == 1 or (found and self.kind == "service"):
                named.things += found
                named.exact += 1
            elif found:
                named.misses.append(f"{quoted(piece)} is the name of {len(found)}; use an id, or tell them apart")
            elif members := self._members(piece):
                named.things += members
                named.groups.append(_group_key(piece))
            elif len(parts) > 1 and any(found or self._members(part) for part, found in self._runs(parts)):
                self._read_pieces(parts, named, guess)
            elif len(codes := piece.split()) > 1 and all(_code(code) in self._by_code for code in codes):
                self._read_pieces(codes, named, guess)
            elif not guess:
                named.misses.append(piece)
            elif len(parts) > 1 and not self._near(piece)[0]:
                self._read_pieces(parts, named, guess)
            else:
                self._guess(piece, named)

    def _runs(self, pieces: list[str]) -> Iterator[tuple[str, list[Thing]]]:
        at = 0
        while at < len(pieces):
            ends = range(min(len(pieces), at + LONGEST_RUN), at + 1, -1)
            joined = (end for end in ends if self.called(" ".join(pieces[at:end])))
            end = next((end for end in joined if not all(map(self.exactly, pieces[at:end]))), at + 1)
            yield (text := ", ".join(pieces[at:end])), self.exactly(text)
            at = end

    def _guess(self, piece: str, named: Named) -> None:
        found, misspelt = self._near(piece)
        names = sorted(thing.name for thing in found)
        if len(found) == 1 and not (misspelt and self.kind == "staff"):  # a near miss never settles who a person is
            named.things += found
            named.guesses.append(f"{quoted(piece)} means {names[0]}")
        else:
            hint = f"; did you mean {some(names, 4).replace(', ', ' or ')}?" if names else ""
            named.misses.append(f"no {self.label} is called {quoted(piece)}{hint}")

    def _looser(self) -> "_LooseNames":
        self._loose = self._loose or _LooseNames(self.things.values())
        return self._loose

    def _members(self, piece: str) -> list[Thing]:
        return self._looser().members.get(_group_key(piece), [])

    def _near(self, piece: str) -> tuple[list[Thing], bool]:
        if shortened := self._looser().shortened.get(" ".join(stressed(piece))):
            return shortened, False
        match = self._looser().index.find(piece)
        return [self.things[id] for id in match.ids], match.near


class _LooseNames:
    """Categories, initials and parts of names."""

    def __init__(self, things: Iterable[Thing]) -> None:
        self.index = NameIndex()
        self.members: dict[str, list[Thing]] = defaultdict(list)
        self.shortened: dict[str, list[Thing]] = defaultdict(list)
        for thing in things:
            self.index.put(thing.id, [thing.name])
            for group in categories_of(thing.fields):
                self.members[group].append(thing)
            if len(said := stressed(thing.name)) > 1:
                first, last = said[0], said[-1]
                for short in {f"{first} {last[0]}", f"{first[0]} {last}", first[0] + last[0]}:
                    self.shortened[short].append(thing)


@lru_cache(maxsize=4096)
def _group_key(text: str) -> str:
    return " ".join(singular(word) for word in words(text) if word not in ("all", "any", "and", "services")) or text


def _code(id: str) -> str:
    return id.lower().lstrip("0").removesuffix(".0")  # spreadsheets drop leading zeros in one file and not another
