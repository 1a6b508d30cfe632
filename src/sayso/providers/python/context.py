"""What a provider's function is given beside its request."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from functools import cached_property
from typing import Any

from pydantic_core import to_jsonable_python
from sqlalchemy import Connection, select

from sayso.business.diary import open_diary
from sayso.business.provider_settings import PythonSettings
from sayso.catalog.entity import Entity
from sayso.catalog.events import Ref
from sayso.diary.diary import Diary
from sayso.operations.actor import Actor
from sayso.operations.request import Request
from sayso.providers.client import HttpClient
from sayso.providers.port import Surroundings
from sayso.providers.python.catalog import CatalogEditor, CatalogReader
from sayso.providers.python.web import Web
from sayso.schema.models import Outcome
from sayso.storage.inbox import add_item, close_items, numbered
from sayso.storage.outbox import add_outbound
from sayso.storage.tables import outbox


class Occasion:
    """What every function is told about one call."""

    def __init__(self, request: Request, surroundings: Surroundings) -> None:
        self._request, self._live = request, surroundings.live
        self.business = surroundings.business
        self.schema = surroundings.live.schema
        self.catalog = CatalogReader(surroundings.live.catalog)
        self.actor: Actor = request.actor
        self.key: str | None = request.key
        """A write's idempotency key, the same on every send. A read has none."""
        self.now: datetime = request.now
        self.conversation: str | None = request.conversation
        self.parameters: Mapping[str, Any] = request.parameters
        """The request, in wire form."""

    @property
    def outcome(self) -> Outcome:
        """The outcome that is being served, since several may share an endpoint."""
        return self.schema.outcome[self._request.outcome]

    @property
    def options(self) -> Mapping[str, Any]:
        """[provider.options] of business.toml."""
        settings = self.business.settings.provider
        return settings.options if isinstance(settings, PythonSettings) else {}

    def entities(self, key: str) -> tuple[Entity, ...]:
        """What a dimension field's ids stand for, whether they came from the catalog or from a read."""
        return self._request.entities.get(key, ())

    def entity(self, key: str) -> Entity:
        return self._request.entities[key][0]


class Call(Occasion):
    """One call of a remote function."""

    def __init__(self, request: Request, surroundings: Surroundings, client: HttpClient) -> None:
        super().__init__(request, surroundings)
        self.http = Web(client)


class Context(Occasion):
    """One call of a local function. All that a write does through it commits together, or not at all."""

    catalog: CatalogEditor

    def __init__(self, request: Request, surroundings: Surroundings, connection: Connection) -> None:
        super().__init__(request, surroundings)
        self.connection = connection
        """SQLAlchemy's, inside the transaction. For a read it refuses to write. Never commit it."""
        self.catalog = CatalogEditor(surroundings.live.catalog, connection, self.business.id)

    @cached_property
    def diary(self) -> Diary:
        return open_diary(self.connection, self.business, self._live.catalog, self.schema, self.actor, self.now)

    def send(self, to: str, text: str, *, at: datetime | None = None, about: Iterable[Ref] = ()) -> int:
        """Put a message in the outbox, and return its id there. `to` is a phone number in E.164, or a customer's id."""
        if to.startswith("+"):
            to = f"{self.business.settings.phone_channel}:{to}"
        channel, _, recipient = to.partition(":")
        if not recipient:
            raise ValueError('a message goes to a number like "+14155550100", or an id like "sms:+14155550100"')
        return add_outbound(
            self.connection,
            self.business.id,
            channel,
            recipient,
            {"text": text},
            Actor("customer", to),
            conversation=to,
            due_at=at.timestamp() if at else None,
            concerns=[*about, *self.concerns],
        )

    def deliveries(self, ids: Iterable[int]) -> dict[int, str]:
        """The outbox status of each message that `send` gave an id for, while it is kept."""
        which = outbox.c.business == self.business.id, outbox.c.id.in_(list(ids))
        return {
            row.id: row.status for row in self.connection.execute(select(outbox.c.id, outbox.c.status).where(*which))
        }

    def close_item(self, id: int) -> None:
        """Take what `tell_staff` added out of the inbox."""
        close_items(self.connection, self.business.id, numbered(id), self.actor.id)

    def tell_staff(
        self, kind: str, summary: str, detail: Mapping[str, Any] | None = None, *, about: Iterable[Ref] = ()
    ) -> int:
        """Add an item to the inbox, and return its id. `about` names entities beyond those of the request."""
        return add_item(
            self.connection,
            self.business.id,
            kind,
            self.actor,
            summary,
            conversation=self.conversation,
            detail=to_jsonable_python(detail),
            concerns=[*about, *self.concerns],
        )

    @property
    def concerns(self) -> list[Ref]:
        """The request's entities that only some staff may see."""
        scoped = {dimension.id for dimension in self.schema.dimensions if dimension.scopes}
        chosen = (entity for found in self._request.entities.values() for entity in found)
        return [ref for entity in chosen for ref in entity.mentions if ref[0] in scoped]
