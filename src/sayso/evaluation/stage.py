"""Acts a script's steps out on the real engine."""

import secrets
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self, cast

from sayso.business.folder import Business
from sayso.business.settings import Settings
from sayso.dialogue.acts import Act
from sayso.evaluation.exchange import Exchange, Json
from sayso.evaluation.fitting import Fitter
from sayso.evaluation.records import Row, stored_rows, stored_trace
from sayso.evaluation.script import NEWEST_VERSION, START, Step
from sayso.evaluation.standin import Backing, Directions, Reach, StandIn
from sayso.language.lexicon import Lexicon
from sayso.operations.actor import Actor
from sayso.operations.result import Result
from sayso.runtime.harness import Chat, Harness
from sayso.runtime.understanding import Understanding
from sayso.storage.database import Database
from sayso.wording.speaker import Speaker

PAUSE_S = 10  # before each message
FIRST_SPEAKER = Actor("customer", "customer")


class NotOnOffer(Exception):
    pass


class Theatre:
    """What all the scripts of a run share. Its store is put back as it was before each of them."""

    def __init__(
        self, business: Business, reach: Reach = "none", understanding: Callable[[], Understanding] = Understanding
    ) -> None:
        self.business, self._backing, self._understanding = business, Backing(business, reach), understanding
        with ExitStack() as cleanup:
            folder = Path(cleanup.enter_context(TemporaryDirectory()))
            self._database = cleanup.enter_context(closing(Database.open(folder)))
            self._fresh = cleanup.enter_context(closing(sqlite3.connect(":memory:")))
            with self._harness(Directions()) as harness, self._store() as store:
                self.lexicon = harness.tenant.lexicon
                store.backup(self._fresh)
            self._cleanup = cleanup.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    @contextmanager
    def stage(self) -> Iterator["Stage"]:
        with self._store() as store:
            self._fresh.backup(store)
        directions = Directions()
        with self._harness(directions) as harness:
            yield Stage(harness, directions, self.lexicon)

    def _harness(self, directions: Directions) -> Harness:
        return Harness(
            self.business,
            now=START.replace(tzinfo=self.business.settings.zone),
            provider=partial(StandIn, self._backing, directions),
            database=self._database,
            understanding=self._understanding(),
        )

    @contextmanager
    def _store(self) -> Iterator[sqlite3.Connection]:
        with self._database.reading() as connection:
            yield cast(sqlite3.Connection, connection.connection.driver_connection)


class _Overheard(Speaker):
    """Notes the acts that it is given, which are what a reply means whatever its wording."""

    def __init__(self, settings: Settings, acts: list[Act], year: int = 0, to_staff: bool = False) -> None:
        super().__init__(
            settings.name, settings.locale, settings.zone, settings.templates, settings.currency, year, to_staff
        )
        self._settings, self._acts = settings, acts

    def at(self, now: datetime, to_staff: bool = False) -> Speaker:
        return _Overheard(self._settings, self._acts, now.year, to_staff)

    def text(self, acts: Sequence[Act]) -> str:
        self._acts += acts
        return super().text(acts)


class Stage:
    def __init__(self, harness: Harness, directions: Directions, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self.harness, self.directions, self._settings = harness, directions, harness.business.settings
        self.fitter = Fitter(self._settings.zone, lambda: harness.tenant.catalog)
        self._actor, self._staff = FIRST_SPEAKER, dict[str, Actor]()
        self._conversations: dict[tuple[str, str], str] = {}
        self._chats: dict[str, Chat] = {}
        self._latest: dict[str, Exchange] = {}
        self._versions = count(NEWEST_VERSION, 1_000)  # with room for a provider's own edits in between

    @property
    def latest(self) -> Exchange | None:
        """The last thing said in the speaker's conversation."""
        return self._latest.get(self._chat().id)

    def perform(self, step: Step) -> list[Exchange]:
        """What happened while the scene was set and time passed, and then at the message. Raises NotOnOffer."""
        self._cast(step)
        self._direct(step)
        exchanges = []
        if step.wait is not None:
            with self._watching() as exchange:
                self._wait(step.wait)
            exchanges.append(exchange)
        if step.speaks:
            with self._watching() as exchange:
                self._speak(step, exchange)
            exchanges.append(exchange)
        return exchanges

    def rows(self, table: str) -> list[Row]:
        with self.harness.database.reading() as connection:
            return stored_rows(connection, self.harness.business, self.harness.tenant.catalog, table)

    def _cast(self, step: Step) -> None:
        if step.customer:
            self._actor = Actor("customer", step.customer)
        if step.staff and (step.scopes is not None or step.role):
            scopes = {*(step.scopes or ()), *self._settings.roles.get(step.role or "", ())}
            self._staff[step.staff] = Actor("staff", step.staff, frozenset(scopes))
        if step.staff:
            self._actor = self._staff[step.staff]
        if step.revoke:
            self._actor = replace(self._actor, scopes=self._actor.scopes - set(step.revoke))
            self._staff[self._actor.id] = self._actor
        if step.conversation:
            self._conversations[self._actor.kind, self._actor.id] = step.conversation

    def _direct(self, step: Step) -> None:
        harness = self.harness
        if step.now:
            harness.run(
                harness.clock.sleep(step.now.replace(tzinfo=self._settings.zone).timestamp() - harness.clock.now())
            )
        if events := [wire.event() for wire in step.catalog]:
            newest = [e._replace(version=next(self._versions)) if e.version == NEWEST_VERSION else e for e in events]
            harness.run(harness.tenant.apply(newest))
        self.directions.stubs |= {outcome: list(answers) for outcome, answers in step.stub.items()}
        self.directions.faults |= step.fault
        if step.restart:
            harness.restart()

    def _wait(self, time: timedelta) -> None:
        """In growing strides, since one resend makes the next one due."""
        left, stride = time.total_seconds(), 1.0
        while left > 0:
            self.harness.wait(min(left, stride))
            left, stride = left - stride, stride * 1.5

    def _speak(self, step: Step, exchange: Exchange) -> None:
        chat, latest = self._chat(), self.latest
        if step.again and not latest:
            raise NotOnOffer("nothing has been said in this conversation")
        if step.again and latest:
            exchange.typed, exchange.tapped = latest.typed, latest.tapped
        else:
            exchange.typed, exchange.tapped = step.say, self._option(step.tap) if step.tap else None
        id, choice = secrets.token_hex(8), exchange.tapped["id"] if exchange.tapped else None
        exchange.reply = dict(
            chat.send(id=id, after_s=0 if step.again else PAUSE_S, text=exchange.typed, choice=choice)
        )
        with self.harness.database.reading() as connection:
            exchange.trace = stored_trace(connection, chat.id, id)
        self._latest[chat.id] = exchange

    def _option(self, wanted: str) -> Json:
        options: list[Json] = self.latest.reply["options"] if self.latest else []
        ways: list[Callable[[Json], bool]] = [
            lambda option: option["id"] == wanted or option["label"].casefold() == wanted.casefold(),
            lambda option: self.fitter.fits(wanted, option["value"]),
            lambda option: wanted.casefold() in option["label"].casefold(),
        ]
        for way in ways:
            if found := next(filter(way, options), None):
                return found
        offered = ", ".join(f"{option['label']} ({self.fitter.readable(option['value'])})" for option in options)
        raise NotOnOffer(f'"{wanted}" is not among the options: {offered or "there are none"}')

    def _chat(self) -> Chat:
        actor = self._actor
        name = self._conversations.get((actor.kind, actor.id), "first")
        # A customer's first conversation has their id, as it does on a channel.
        id = actor.id if (actor.kind, name) == ("customer", "first") else f"{actor.kind}/{actor.id}/{name}"
        chat = self._chats.setdefault(id, self.harness.chat(actor, id))
        chat.actor = actor
        return chat

    @contextmanager
    def _watching(self) -> Iterator[Exchange]:
        exchange = Exchange(self._actor, self._chat().id)
        self.directions.sent = exchange.sent
        tenant = self.harness.tenant
        tenant.speaker = _Overheard(self._settings, exchange.acts)
        # It follows from the schema alone, and learning it again would take longer than the script does.
        tenant.schema, tenant.lexicon = self._lexicon.schema, self._lexicon
        yield exchange
        for sent in exchange.sent:
            self.fitter.learn(Result("", "succeeded", sent.answer.data).entities if sent.answer else ())
