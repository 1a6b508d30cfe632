"""Which candidates can be chosen together, and which question tells them apart best."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence, Set
from typing import Any

from msgspec import Struct

from sayso.catalog.entity import Entity
from sayso.catalog.index import values_of
from sayso.catalog.view import View
from sayso.schema.models import Field, Relationship

Pools = dict[str, Set[str] | None]
"""The ids still possible for each dimension; None for all of them."""


def narrow(view: View, pools: Pools, filters: Collection[str] = ()) -> Pools:
    """Keep only the ids that stand in a live relation with the others: whole tuples, never just pairs.

    `filters` are dimensions that were named only to point at something else.
    """
    pools = dict(pools)
    joins = [
        (link, dimensions)
        for link in view.schema.relationships
        if len(dimensions := view.joined_by(link) & pools.keys()) > 1
    ]
    for _ in joins:
        before = dict(pools)
        for link, dimensions in joins:
            limits = link.kind == "operational" or not dimensions.isdisjoint(filters)
            for dimension, ids in _supported(view, link, {d: pools[d] for d in dimensions}).items():
                if limits or (ids and pools[dimension] is not None):
                    pools[dimension] = ids
        if pools == before:
            break
    return pools


def _supported(view: View, link: Relationship, pools: Pools) -> Mapping[str, Set[str]]:
    known = {dimension: ids for dimension, ids in pools.items() if ids is not None}
    if not known:
        return {}
    anchor = min(known, key=lambda d: (d not in (link.source, link.target), _cost(view, link, d, known[d])))
    supported: dict[str, set[str]] = {dimension: set() for dimension in pools}
    for id in known[anchor]:
        for members in view.relations(link, (anchor, id)):
            if all(member in known[dimension] for dimension, member in members if dimension in known):
                for dimension, member in members:
                    if dimension in supported:
                        supported[dimension].add(member)
                # A relation that leaves a dimension out holds for all of it.
                for free in supported.keys() - {dimension for dimension, _ in members}:
                    del supported[free]
    return supported


def _cost(view: View, link: Relationship, dimension: str, ids: Set[str]) -> int:
    return len(ids) * (1 + view.degree(link, (dimension, next(iter(ids))))) if ids else 0


def linked(view: View, link: Relationship, entity: Entity, dimension: str) -> set[str]:
    """The ids of that dimension's entities which the relationship joins to this one."""
    itself = (entity.type, entity.id)
    return {
        id
        for members in view.relations(link, itself)
        for kind, id in members
        if kind == dimension and (kind, id) != itself
    }


class Split(Struct, frozen=True):
    by: Relationship | Field
    name: str
    groups: Mapping[Any, Sequence[Entity]]
    """The candidates that each answer leaves: by the linked entity's id, or by the field's value."""
    remaining: float
    """How many are left on average."""
    other: str | None = None
    """The dimension at a relationship's far end."""


def splits(view: View, candidates: Sequence[Entity], spent: Collection[str], any_field: bool = False) -> list[Split]:
    """The questions that would narrow the candidates, best first. A link wins a tie.

    `spent` names the relationships, fields and dimensions that have been asked about already.
    """
    found = [split for split in _splits(view, candidates, spent, any_field) if split.remaining < len(candidates)]
    return sorted(found, key=lambda split: round(split.remaining, 6))


def _splits(view: View, candidates: Sequence[Entity], spent: Collection[str], any_field: bool) -> Iterator[Split]:
    dimension = candidates[0].type
    for link in view.schema.relationships:
        other, name = link.target if link.source == dimension else link.source, link.seen_from(dimension)
        askable = other != dimension and view.sees(other) and not view.schema.dimension[other].scopes
        if dimension in (link.source, link.target) and askable and name not in spent and other not in spent:
            yield _split(link, name, candidates, [linked(view, link, entity, other) for entity in candidates], other)
    for field in view.fields(dimension):
        usable = field.disambiguator or (any_field and field.type in ("enum", "boolean", "integer", "date"))
        if usable and field.key not in spent and field.key not in ("name", "start") and not field.target:
            yield _split(field, field.key, candidates, [set(values_of(e.fields, field.key)) for e in candidates])


def _split(
    by: Relationship | Field, name: str, candidates: Sequence[Entity], answers: list[set[Any]], other: str | None = None
) -> Split:
    groups: dict[Any, list[Entity]] = defaultdict(list)
    for entity, values in zip(candidates, answers, strict=True):
        for value in values:
            groups[value].append(entity)
    # Whoever wants a candidate that has no answer learns nothing from the question.
    left = [sum(len(groups[v]) for v in values) / len(values) if values else len(candidates) for values in answers]
    remaining = sum(left) / len(candidates) if len(groups) > 1 else len(candidates)
    return Split(by, name, groups, remaining, other)
