"""A dimension's entities in order of name, and those that hold some words."""

import asyncio
from collections.abc import Sequence
from operator import itemgetter
from weakref import WeakKeyDictionary

from sayso.catalog.entity import Entity
from sayso.catalog.index import Catalog
from sayso.console.desk import Desk
from sayso.diary.bookings import folded

MOST_WORDS = 8
_Rows = list[tuple[str, Entity]]
_Key = tuple[str, tuple[str, ...]]  # a dimension, and the fields that are searched
_listings: WeakKeyDictionary[Catalog, dict[_Key, tuple[int, _Rows]]] = WeakKeyDictionary()


async def find(desk: Desk, dimension: str, query: str = "") -> list[Entity]:
    """Whole entities: show one through the view. When no field holds the words, a misspelt name will do."""
    if not desk.view.sees(dimension):
        return []
    rows = await _listing(desk, dimension)
    for word in folded(query).split()[:MOST_WORDS]:
        word = "".join(filter(str.isdigit, word)) if word.startswith("(") else word
        digits = word.replace("-", "") if word.replace("-", "").isdigit() else word  # a phone is kept with no dashes
        rows = [row for row in rows if word in row[0] or digits in row[0]]
    if rows or not query:
        return [entity for _, entity in rows]
    entities = desk.view.entities(dimension)
    return sorted((entities[id] for id in desk.view.names(dimension).find(query[:200]).ids), key=lambda e: e.name)


async def _listing(desk: Desk, dimension: str) -> _Rows:
    catalog, keys = desk.tenant.catalog, tuple(field.key for field in desk.view.fields(dimension) if not field.target)
    listings, revision = _listings.setdefault(catalog, {}), catalog.revision
    built_at, rows = listings.get((dimension, keys), (-1, []))
    if built_at != revision:
        rows = await asyncio.to_thread(_updated, rows, dict(catalog.entities(dimension)), keys)
        listings[dimension, keys] = revision, rows
    return rows


def _updated(rows: _Rows, entities: dict[str, Entity], keys: Sequence[str]) -> _Rows:
    """Only the entities that have changed are read again."""
    kept = [row for row in rows if entities.get(row[1].id) is row[1] and entities.pop(row[1].id)]
    for entity in entities.values():
        text = " ".join([*entity.spellings, *(str(entity.fields.get(key, "")) for key in keys), entity.id])
        kept.append((text.lower() if text.isascii() else folded(text), entity))
    return sorted(kept, key=itemgetter(0))
