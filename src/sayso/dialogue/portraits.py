"""How much of an entity is shown, so that the person can tell which one it is."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, Literal

from sayso.catalog.entity import Entity
from sayso.catalog.index import values_of
from sayso.catalog.narrowing import linked
from sayso.dialogue.acts import Portrait, Value
from sayso.dialogue.pursuit import links_of
from sayso.dialogue.scene import Scene
from sayso.language.english import terms
from sayso.schema.models import NUMERIC, Field

Detail = Literal["name", "telling", "all"]
MOST_LINKS = 3


def shown(field: Field, wire: Any) -> Value:
    about = terms((field.key, 1)) if field.type in NUMERIC else {}
    unit: Literal["money", "minutes"] | None = (
        "money" if "#price" in about else "minutes" if field.key == "duration" else None
    )
    return Value(field.type, wire, field.currency, unit)


def portrait(entity: Entity, scene: Scene, detail: Detail = "name") -> Portrait:
    """A person on the books is never shown by name alone."""
    start = entity.start(scene.now.tzinfo)
    dimension = scene.schema.dimension.get(entity.type)
    details: tuple[tuple[str, Value], ...] = ()
    if dimension and (detail != "name" or dimension.scopes):
        details = tuple(_details(entity, scene, detail))
    if start and entity.name:  # what is arranged, and with whom
        others = (scene.view.get(kind, id) for kind, id in links_of(entity, scene.schema).items())
        names = [other.name for other in others if other and other.name not in entity.name]
        details += tuple(("", Value("text", name)) for name in names if all(name != value.wire for _, value in details))
    name = entity.name or ("" if start else entity.id)
    return Portrait(entity.type, entity.id, name, start.isoformat() if start else None, details)


def _details(entity: Entity, scene: Scene, detail: Detail) -> Iterator[tuple[str, Value]]:
    view = scene.view
    for field in view.fields(entity.type):
        if field.key in ("name", "start", "end") or not (field.disambiguator or detail == "all"):
            continue
        for value in values_of(entity.fields, field.key):
            if not field.target:
                yield field.title, shown(field, value)
            elif other := view.get(field.target, str(value)):
                yield field.title, Value("text", other.name)


def prices(entity: Entity, scene: Scene) -> Iterator[tuple[str, Value]]:
    for field in scene.view.fields(entity.type):
        if field.currency and isinstance(amount := entity.fields.get(field.key), int | float):
            yield field.title, shown(field, amount)


def portraits(entities: Sequence[Entity], scene: Scene) -> dict[str, Portrait]:
    """By id. Namesakes are given whatever tells them apart."""
    plain = {entity.id: portrait(entity, scene) for entity in entities}
    count = Counter((p.name, p.start, p.details) for p in plain.values())
    for entity in entities:
        shared = plain[entity.id]
        if count[shared.name, shared.start, shared.details] > 1:
            details = portrait(entity, scene, "all").details + tuple(_links(entity, scene))
            plain[entity.id] = Portrait(
                entity.type, entity.id, shared.name, shared.start, details or (("", Value("text", entity.id)),)
            )
    return plain


def _links(entity: Entity, scene: Scene) -> Iterator[tuple[str, Value]]:
    for link in scene.schema.relationships:
        if link.source == entity.type:
            others = sorted(linked(scene.view, link, entity, link.target))
            for id in others if len(others) <= MOST_LINKS else ():
                if other := scene.view.get(link.target, id):
                    yield "", Value("text", other.name)
