"""The one shape in which every operation ends."""

from typing import Any, Literal

from msgspec import Struct

from sayso.catalog.entity import Entity

Status = Literal["succeeded", "needs_input", "conflict", "failed", "already_completed", "denied", "unknown"]


class Result(Struct, frozen=True):
    outcome: str
    status: Status
    data: dict[str, Any] = {}
    """The provider's, already checked for shape, less what the speaker may not see."""
    error_code: str | None = None
    ms: float = 0.0

    @property
    def entities(self) -> list[Entity]:
        return [Entity(e["type"], e["id"], e.get("fields") or {}) for e in self.data.get("entities") or ()]

    @property
    def about(self) -> list[tuple[str, str]]:
        """The entities that its message or table names, for the audit log and for erasure."""
        return [(dimension, id) for dimension, id in self.data.get("about") or ()]

    @property
    def message(self) -> str:
        return str(self.data.get("message") or "")
