"""What the engine needs of a business's system."""

from dataclasses import dataclass
from typing import Protocol

from sayso.business.folder import Business
from sayso.catalog.index import Catalog
from sayso.errors import Problem
from sayso.operations.request import Answer, Request
from sayso.schema.models import Schema
from sayso.storage.database import Database


class NoAnswer(Exception):
    """Nothing clear came back, so a write may or may not have happened. Its argument is the error code."""


class TurnedAway(Exception):
    """This send did nothing, which says nothing about an earlier send. Its argument is the error code."""


class Live(Protocol):
    """The catalog and schema in force. They change on the event loop: a thread reads through a `CatalogReader`."""

    @property
    def catalog(self) -> Catalog: ...

    @property
    def schema(self) -> Schema: ...

    async def catch_up(self) -> None:
        """Put into force the catalog events that a transaction has just stored."""


@dataclass(frozen=True, slots=True)
class Surroundings:
    """What a provider is built from. Building one is cheap and does no I/O."""

    business: Business
    database: Database
    live: Live


class Provider(Protocol):
    """Subclass it to get the defaults. The engine stops waiting for a call after the business's `timeout_s`."""

    async def call(self, request: Request) -> Answer:
        """Raises NoAnswer or TurnedAway. Any other exception is logged, and counts as NoAnswer."""

    def is_idempotent(self, endpoint: str) -> bool:
        """Whether a write may be sent again with the same key."""
        return False

    async def look_up(self, request: Request) -> Answer | None:
        """How the write with this request's key ended, if that can be found out without sending it again."""
        return None

    def check(self, schema: Schema) -> list[Problem]:
        """What stops it serving this schema. Asked at start-up, of each published schema, and by `sayso check`."""
        return []

    async def start(self) -> None:
        """Called once before it serves, with the catalog loaded. `sayso check` does not call it."""
        return

    async def close(self) -> None:
        return None
