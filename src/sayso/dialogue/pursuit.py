"""One request, as far as it has been resolved in this turn. Nothing here outlives the turn."""

from typing import Any

from msgspec import Struct

from sayso.catalog.entity import Entity
from sayso.catalog.narrowing import Pools
from sayso.catalog.view import View
from sayso.dialogue.scene import Scene
from sayso.dialogue.state import Request, Wish
from sayso.dialogue.turn import Turn
from sayso.operations.plan import Plan
from sayso.schema.models import Dimension, Field, Schema


class Pursuit(Struct):
    turn: Turn
    request: Request
    plan: Plan
    pools: Pools = {}
    """By key: the catalog ids that are still possible."""
    doubted: set[str] = set()
    """Keys whose name only nearly matched."""
    chosen: dict[str, tuple[Entity, ...]] = {}
    implied: dict[str, str] = {}
    """By dimension: the ids that chosen entities link to."""
    wire: dict[str, Any] = {}
    """The values of the other fields."""

    @property
    def scene(self) -> Scene:
        return self.turn.scene

    @property
    def view(self) -> View:
        return self.turn.scene.view

    def dimension(self, key: str) -> Dimension:
        declared = self.plan.fields.get(key)
        return self.view.schema.dimension[declared.target if declared and declared.target else key]

    def label(self, key: str) -> str:
        """What the person would call it."""
        declared = self.plan.fields.get(key)
        if declared and (declared.label or declared.dimension or not declared.target):
            return declared.title
        return self.dimension(key).title

    def wish(self, key: str) -> Wish:
        """To be read only; `request.wish` gives one to change."""
        return self.request.wishes.get(key) or _NO_WISH

    def is_read(self, key: str) -> bool:
        """Whether its entity has to come from a read: it is produced, and nothing in the catalog was named."""
        return key in self.plan.reads and self.pools.get(key) is None

    def day_field(self, key: str) -> Field | None:
        """The field of the key's read that is filled by what is said about the day."""
        fields = self.plan.reads[key].fields if self.plan.is_timed(key, self.view.schema) else ()
        return next((f for f in fields if f.type in ("date", "period") and not f.looks_back), None)

    def new_values(self, key: str) -> set[str]:
        """The keys that say what the standing thing is to become, and so cannot be what it is looked up by."""
        if not self.plan.is_standing(key):
            return set()
        later = (f for other, read in self.plan.reads.items() if other != key for f in read.fields if f.target)
        shared = {field.key for field in later if field.key != key and not self.dimension(field.key).scopes}
        optional = {field.key for field in self.plan.reads[key].fields if not field.required}
        return (shared | set(self.plan.outcome.any_of)) & optional

    def resolved(self) -> dict[str, Any]:
        fields = self.plan.fields
        ids = {key: [e.id for e in found] if fields[key].many else found[0].id for key, found in self.chosen.items()}
        return ids | self.wire

    def fixed_pools(self) -> Pools:
        """The catalog entities that are chosen, by dimension."""
        return {found[0].type: {found[0].id} for key, found in self.chosen.items() if key in self.pools}


_NO_WISH = Wish()


def links_of(entity: Entity, schema: Schema) -> dict[str, str]:
    """The ids that its fields point to, by dimension."""
    declared = schema.dimension.get(entity.type)
    targets = {field.key: field.target for field in declared.fields if field.target} if declared else {}
    links = {targets.get(key, key): id for key, id in entity.fields.items() if isinstance(id, str)}
    return {dimension: id for dimension, id in links.items() if dimension in schema.dimension}
