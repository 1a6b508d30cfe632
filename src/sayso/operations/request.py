"""What a provider is asked, and what it may answer."""

from datetime import datetime
from typing import Any, Literal, Self

from msgspec import Struct
from msgspec.json import encode
from pydantic import BaseModel, ConfigDict, JsonValue, field_validator, model_validator

from sayso.catalog.entity import Entity
from sayso.catalog.events import Name, WireEvent, canonical
from sayso.operations.actor import Actor


class Request(Struct, frozen=True):
    business: str
    outcome: str
    endpoint: str
    parameters: dict[str, Any]
    """The outcome's declared fields only, in wire form, checked against their types."""
    actor: Actor
    now: datetime
    """The message's `sent_at`, in the business's zone."""
    entities: dict[str, tuple[Entity, ...]] = {}
    """The resolved entities by key, including those that were chosen only for a read."""
    conversation: str | None = None
    key: str | None = None
    """A write's idempotency key, the same on every send. A read has none."""


class _Produced(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)
    type: Name
    id: Name
    fields: dict[str, JsonValue] | None = None


class _Data(BaseModel):
    """The keys that the engine acts on. A provider may add others."""

    entities: list[_Produced] | None = None
    events: list[WireEvent] | None = None
    message: str | None = None
    missing: list[str] | None = None
    about: list[tuple[str, str]] | None = None


class Answer(BaseModel):
    """A provider's clear answer."""

    status: Literal["succeeded", "needs_input", "conflict", "failed"]
    error_code: str | None = None
    data: dict[str, Any] = {}

    @field_validator("data", mode="before")
    @classmethod
    def _null_is_empty(cls, data: Any) -> Any:
        return {} if data is None else data

    @model_validator(mode="after")
    def _well_shaped(self) -> Self:
        checked = _Data.model_validate(self.data)
        for given, entity in zip(self.data.get("entities") or (), checked.entities or (), strict=True):
            given["id"] = entity.id
        try:
            text = canonical([self.error_code, self.data])
            encode(self.data)  # it is stored with the write, and must not fail then
        except (TypeError, UnicodeError) as error:
            raise ValueError(f'"data" must be JSON: {error}') from None
        if "\\u0000" in text.replace("\\\\", ""):
            raise ValueError("an answer cannot hold a NUL character")
        return self
