"""One thing in a business's world, from its catalog or produced by a read."""

from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from typing import Any


@dataclass(frozen=True, slots=True)
class Entity:
    type: str
    id: str
    fields: dict[str, Any] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return str(self.fields.get("name") or "")

    @property
    def spellings(self) -> list[str]:
        aliases = self.fields.get("aliases")
        return [self.name, *map(str, aliases if isinstance(aliases, list) else ())]

    @property
    def is_free_time(self) -> bool:
        """A time that could be taken has no name; something that is already arranged for a time has one."""
        return "start" in self.fields and not self.name

    @property
    def mentions(self) -> list[tuple[str, str]]:
        """Itself, and whatever its fields may link to: a key that is a dimension's id holds one of its entities."""
        return [(self.type, self.id), *((key, id) for key, id in self.fields.items() if isinstance(id, str))]

    def start(self, zone: tzinfo | None) -> datetime | None:
        """When it begins, in the business's zone, if it is a time."""
        try:
            moment = datetime.fromisoformat(self.fields["start"])
            return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)
        except (KeyError, TypeError, ValueError, OverflowError):
            return None
