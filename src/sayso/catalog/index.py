"""The catalog in force, indexed in memory."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from threading import Lock
from typing import Any

from sayso.catalog.entity import Entity
from sayso.catalog.events import Event, Fields, Members, Ref, winners
from sayso.matching.names import NameIndex

NO_FIELDS: Fields = {}


class Links:
    """The relations of one name, live or not."""

    def __init__(self) -> None:
        self.fields: dict[Members, Fields] = {}
        self.of: dict[Ref, list[Members]] = defaultdict(list)
        self.dimensions: Counter[str] = Counter()

    def put(self, members: Members, fields: Fields) -> None:
        if members not in self.fields:
            for member in members:
                self.of[member].append(members)
                self.dimensions[member[0]] += 1
        self.fields[members] = fields or NO_FIELDS

    def remove(self, members: Members) -> None:
        if self.fields.pop(members, None) is not None:
            for member in members:
                left = self.of[member].copy()  # a provider's thread may be going through the old list
                left.remove(members)
                self.of[member] = left
            self.dimensions -= Counter(dimension for dimension, _ in members)


class Catalog:
    """It holds winning events only: whoever stores them applies `Event.rank`."""

    def __init__(self) -> None:
        self.revision = 0
        self.changing = Lock()
        """Events are put on the event loop. Any other thread holds this while it uses `holders` or `names`."""
        self._entities: dict[str, dict[str, Entity]] = defaultdict(dict)
        self._names: dict[str, NameIndex] = defaultdict(NameIndex)
        self._links: dict[str, Links] = defaultdict(Links)
        self._holders: dict[str, dict[str, dict[Any, set[str]]]] = defaultdict(dict)
        self._refs: dict[Ref, Ref] = {}  # one copy of each, since relations far outnumber entities

    @classmethod
    def of(cls, events: Iterable[Event]) -> "Catalog":
        """The catalog that these events make, in any order."""
        catalog = cls()
        for event in winners(events)[0]:
            catalog.put(event)
        return catalog

    def put(self, event: Event) -> None:
        self.revision += 1
        if event.relation is None:
            with self.changing:
                self._put_entity(*event.members[0], event.fields)
        elif event.fields is None:
            self._links[event.relation].remove(event.members)
        else:
            shared = self._refs.setdefault
            self._links[event.relation].put(tuple(map(shared, event.members, event.members)), event.fields)

    def _put_entity(self, dimension: str, id: str, fields: Fields | None) -> None:
        entities = self._entities[dimension]
        for key, holders in self._holders[dimension].items():
            for value in set(values_of(entities[id].fields, key) if id in entities else ()):
                holders[value].remove(id)
                if not holders[value]:
                    del holders[value]
            for value in values_of(fields or NO_FIELDS, key):
                holders.setdefault(value, set()).add(id)
        if fields is None:
            entities.pop(id, None)
            self._names[dimension].remove(id)
        else:
            entities[id] = Entity(dimension, id, fields)
            self._names[dimension].put(id, entities[id].spellings)

    def dimensions(self) -> list[str]:
        return [dimension for dimension, entities in self._entities.copy().items() if entities]

    def entities(self, dimension: str) -> Mapping[str, Entity]:
        return self._entities.get(dimension, {})

    def get(self, dimension: str, id: str) -> Entity | None:
        return self.entities(dimension).get(id)

    def names(self, dimension: str) -> NameIndex:
        return self._names[dimension]

    def holders(self, dimension: str, key: str) -> Mapping[Any, set[str]]:
        """For each value of a field, the entities that have it. Built on first use and kept up to date."""
        if key not in self._holders[dimension]:
            holders: dict[Any, set[str]] = {}
            for entity in self.entities(dimension).values():
                for value in values_of(entity.fields, key):
                    holders.setdefault(value, set()).add(entity.id)
            self._holders[dimension][key] = holders
        return self._holders[dimension][key]

    def relation_names(self) -> list[str]:
        return [name for name, links in self._links.copy().items() if links.fields]

    def joined_by(self, relation: str) -> Iterable[str]:
        """The dimensions among its participants."""
        return self._links[relation].dimensions.keys()

    def degree(self, relation: str, member: Ref) -> int:
        return len(self._links[relation].of.get(member, ()))

    def relations(self, relation: str, member: Ref | None = None) -> Iterator[Members]:
        """The live relations of that name: all of them, or those of one member."""
        links, entities = self._links[relation], self._entities
        for members in links.fields if member is None else links.of.get(member, ()):
            for dimension, id in members:
                if id not in entities[dimension]:
                    break
            else:
                yield members

    def relation_fields(self, relation: str, members: Members) -> Fields:
        return self._links[relation].fields.get(members, NO_FIELDS)


def values_of(fields: Fields, key: str) -> list[Any]:
    """A field's value as a list, since an entity may have several: two languages, say."""
    value = fields.get(key)
    return [
        v for v in (value if isinstance(value, list) else [value]) if isinstance(v, Hashable) and v not in (None, "")
    ]
