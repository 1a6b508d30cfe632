"""One business as it runs: the catalog and schema in force, and all that is built from them."""

import asyncio
import logging
from collections.abc import Callable, Iterable
from datetime import datetime
from functools import cached_property

from sqlalchemy import Connection

from sayso.business.folder import Business
from sayso.catalog.events import Event, Ref
from sayso.catalog.index import Catalog
from sayso.dialogue.scene import Policy, Scene
from sayso.errors import FileError
from sayso.language.learning import FEWEST_EXAMPLES
from sayso.language.lexicon import Lexicon
from sayso.operations.actor import Actor
from sayso.operations.registry import Registry
from sayso.providers.port import Provider, Surroundings
from sayso.runtime.clock import Clock
from sayso.runtime.files import take_in
from sayso.schema.checks import parse_schema
from sayso.schema.models import Schema
from sayso.storage import catalog as stored
from sayso.storage.database import Database
from sayso.wording.speaker import Speaker

ProviderFactory = Callable[[Surroundings], Provider]
SPEAKERS = ("customer", "staff")
log = logging.getLogger(__name__)


class Tenant:
    def __init__(self, business: Business, database: Database, clock: Clock, build: ProviderFactory) -> None:
        self.id, self.business, self.settings = business.id, business, business.settings
        self.database, self.clock = database, clock
        self.catalog = Catalog()
        self.sequence = self.schema_version = 0
        """How far it has followed the stored changes."""
        self._following = asyncio.Lock()
        self._adopt(business.schema)
        self.provider = build(Surroundings(business, database, self))
        if problems := self.provider.check(business.schema):
            raise FileError(problems)

    @cached_property
    def speaker(self) -> Speaker:
        settings = self.settings
        return Speaker(settings.name, settings.locale, settings.zone, settings.templates, settings.currency)

    @cached_property
    def lexicon(self) -> Lexicon:
        language = self.settings.language
        return Lexicon(self.schema, self.settings.locale, self.business.answers, language.yes, language.no)

    def now(self) -> datetime:
        return datetime.fromtimestamp(self.clock.now(), self.settings.zone)

    def scene(self, actor: Actor, now: datetime) -> Scene:
        settings, view = self.settings, actor.view(self.catalog, self.schema)
        policy = Policy(
            settings.language.min_confidence, settings.investigation.calls, settings.investigation.questions
        )
        return Scene(self.lexicon, view, actor, now.astimezone(settings.zone), self.business.answers, policy)

    def may_see(self, actor: Actor, concerns: Iterable[Ref]) -> bool:
        known = self.schema.dimension
        return all(actor.holds(known[dimension].scopes) for dimension, _ in concerns if dimension in known)

    async def train_router(self, speaker: str) -> None:
        """Once for each schema, and off the event loop: with many examples it takes about a second."""
        if speaker in self._slow_to_train:
            if speaker not in self._training:
                self._training[speaker] = asyncio.create_task(asyncio.to_thread(self.lexicon.profiles, speaker))
            await asyncio.shield(self._training[speaker])

    def load(self) -> None:
        """Before it serves: take in its files if they have changed, and read what is stored."""
        take_in(self.business, self.database)
        with self.database.reading() as connection:
            while self._follow(*self._changes(connection)):
                pass
        # People on the books are looked up by these fields, and indexing many of them would be felt in a turn.
        for dimension in (self.schema.dimension[id] for id in self.scoped):
            for field in dimension.fields:
                if field.disambiguator or field.type in ("date", "phone", "email"):
                    self.catalog.holders(dimension.id, field.key)

    async def catch_up(self) -> None:
        """Follow the stored changes a batch at a time, so that a large one holds up no turn for long."""
        async with self._following:
            while self._follow(*await self.database.read(self._changes)):
                pass

    async def apply(self, events: Iterable[Event]) -> list[Event]:
        """Store events and put them in force. Returns those that lost a tie to different content."""
        ties = await self.database.write(stored.store_events, self.id, events)
        await self.catch_up()
        return ties

    def _changes(self, connection: Connection) -> tuple[list[Event], int, list[tuple[int, str]]]:
        events, sequence = stored.changes(connection, self.id, self.sequence)
        return events, sequence, stored.published_schemas(connection, self.id, self.schema_version)

    def _follow(self, events: list[Event], sequence: int, schemas: list[tuple[int, str]]) -> bool:
        for event in events:
            self.catalog.put(event)
        self.sequence = sequence
        for version, text in schemas:
            if self._take_up(version, text):
                break
        self.schema_version = schemas[0][0] if schemas else self.schema_version
        return len(events) == stored.BATCH

    def _take_up(self, version: int, text: str) -> bool:
        try:
            schema = parse_schema(text)
            if problems := self.provider.check(schema):
                raise FileError(problems)
        except FileError as error:
            log.error("%s: version %d of the schema is ignored: %s", self.id, version, error)
            return False
        self._adopt(schema)
        return True

    def _adopt(self, schema: Schema) -> None:
        self.schema, problems = self.business.compiled(schema)
        self.registry = Registry(self.schema)
        self.scoped = frozenset(dimension.id for dimension in schema.dimensions if dimension.scopes)
        vars(self).pop("lexicon", None)
        self._slow_to_train = {kind for kind in SPEAKERS if _examples_for(kind, self.schema) >= FEWEST_EXAMPLES}
        self._training: dict[str, asyncio.Task[object]] = {}
        for problem in problems:
            log.error("%s: a procedure no longer fits the schema, and is left out: %s", self.id, problem)


def _examples_for(speaker: str, schema: Schema) -> int:
    """An outcome's label counts as one."""
    return sum(1 + len(o.examples) for o in (*schema.outcomes, *schema.procedures) if o.audience in (None, speaker))
