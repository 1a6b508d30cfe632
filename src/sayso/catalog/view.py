"""The catalog as one speaker may see it. The interpreter and the dialogue are given nothing else."""

from collections.abc import Iterator, Mapping
from typing import Any

from sayso.catalog.entity import Entity
from sayso.catalog.events import Members, Ref
from sayso.catalog.index import Catalog
from sayso.matching.names import NameIndex
from sayso.schema.models import Field, Relationship, Schema


class View:
    def __init__(self, catalog: Catalog, schema: Schema, hidden: frozenset[str], sees_private: bool) -> None:
        self._catalog, self.schema = catalog, schema
        self.hidden, self.sees_private = hidden, sees_private

    def sees(self, dimension: str) -> bool:
        return dimension not in self.hidden

    def fields(self, dimension: str) -> list[Field]:
        """The declared fields that may be shown or asked about."""
        declared = self.schema.dimension[dimension].fields if self.sees(dimension) else ()
        return [field for field in declared if self.sees_private or not field.private]

    def entities(self, dimension: str) -> Mapping[str, Entity]:
        """Whole entities, to be looked through. One that is kept or shown goes through `redact`."""
        return self._catalog.entities(dimension) if self.sees(dimension) else {}

    def get(self, dimension: str, id: str) -> Entity | None:
        entity = self.entities(dimension).get(id)
        return entity and self.redact(entity)

    def redact(self, entity: Entity) -> Entity | None:
        """The entity without its private fields and its links to hidden dimensions; None if it is itself hidden."""
        if not self.sees(entity.type):
            return None
        secret = set(self.hidden)
        if dimension := self.schema.dimension.get(entity.type):
            secret |= {f.key for f in dimension.fields if f.target in secret or (f.private and not self.sees_private)}
        if secret.isdisjoint(entity.fields):
            return entity
        return Entity(entity.type, entity.id, {key: v for key, v in entity.fields.items() if key not in secret})

    def names(self, dimension: str) -> NameIndex:
        return self._catalog.names(dimension) if self.sees(dimension) else NameIndex()

    def holders(self, dimension: str, key: str) -> Mapping[Any, set[str]]:
        visible = any(field.key == key for field in self.fields(dimension))
        return self._catalog.holders(dimension, key) if visible else {}

    def joined_by(self, link: Relationship) -> set[str]:
        """The dimensions that a relationship joins, which may be more than the two it declares."""
        joined = {link.source, link.target, *self._catalog.joined_by(link.name)}
        return {dimension for dimension in joined - self.hidden if dimension in self.schema.dimension}

    def degree(self, link: Relationship, member: Ref) -> int:
        return self._catalog.degree(link.name, member)

    def relations(self, link: Relationship, member: Ref) -> Iterator[Members]:
        return self._catalog.relations(link.name, member) if self.sees(member[0]) else iter(())
