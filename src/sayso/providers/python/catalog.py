"""The catalog as a provider's function uses it: all of it, whoever is speaking."""

from collections.abc import Iterable
from typing import Any

from pydantic_core import to_jsonable_python
from sqlalchemy import Connection

from sayso.catalog.entity import Entity
from sayso.catalog.events import Event, Fields, Ref, WireEvent
from sayso.catalog.index import Catalog
from sayso.operations.refusals import Conflict
from sayso.storage.catalog import store_events, stored_event


class CatalogReader:
    """The catalog in force. It hands out copies of its lists, since it may change while a function runs."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog

    def get(self, dimension: str, id: str) -> Entity | None:
        return self._catalog.get(dimension, id)

    def all(self, dimension: str) -> list[Entity]:
        return list(self._catalog.entities(dimension).values())

    def having(self, dimension: str, key: str, value: Any) -> list[Entity]:
        """The entities whose field has that value. It is looked up in an index."""
        with self._catalog.changing:
            return self._each(dimension, self._catalog.holders(dimension, key).get(value, ()))

    def named(self, dimension: str, words: str) -> list[Entity]:
        """The entities that go by that name or, if none does, by one like it."""
        with self._catalog.changing:
            return self._each(dimension, self._catalog.names(dimension).find(words).ids)

    def _each(self, dimension: str, ids: Iterable[str]) -> list[Entity]:
        return [found for id in sorted(ids) if (found := self.get(dimension, id))]

    def related(self, relation: str, member: Ref, dimension: str) -> list[Entity]:
        """The entities of a dimension that share a live relation of that name with the member."""
        refs = dict.fromkeys(ref for members in self._catalog.relations(relation, member) for ref in members)
        return [found for ref in refs if ref[0] == dimension and ref != member and (found := self.get(*ref))]


class CatalogEditor(CatalogReader):
    """Changes commit with the function's transaction, get the next version, and are in force before the reply."""

    def __init__(self, catalog: Catalog, connection: Connection, business: str) -> None:
        super().__init__(catalog)
        self._connection, self._business = connection, business
        self.changed = False

    def stored(self, dimension: str, id: str) -> Entity | None:
        """For a write: the entity as this transaction sees it, with changes that are not in force here yet."""
        held = stored_event(self._connection, self._business, Event.entity(dimension, id, None))
        return Entity(dimension, id, held.fields) if held and held.fields is not None else None

    def put(self, dimension: str, id: str, fields: Fields) -> Entity:
        """Add an entity, or replace all its fields."""
        return Entity(dimension, id, self._store(Event.entity(dimension, id, fields)).fields or {})

    def update(self, dimension: str, id: str, /, **changes: Any) -> Entity:
        """Change some fields, and remove those given as None."""
        if not (entity := self.stored(dimension, id)):
            raise Conflict("entity_gone")
        return self.put(dimension, id, {key: v for key, v in (entity.fields | changes).items() if v is not None})

    def delete(self, dimension: str, id: str) -> None:
        self._store(Event.entity(dimension, id, None))

    def link(self, relation: str, /, *members: Ref, **fields: Any) -> None:
        self._store(Event.link(relation, members, fields))

    def unlink(self, relation: str, *members: Ref) -> None:
        self._store(Event.link(relation, members, None))

    def _store(self, event: Event) -> Event:
        held = stored_event(self._connection, self._business, event)
        wire = to_jsonable_python(event._replace(version=held.version + 1 if held else 1).wire())
        checked = WireEvent.model_validate(wire).event()
        store_events(self._connection, self._business, [checked])
        self.changed = True
        return checked
