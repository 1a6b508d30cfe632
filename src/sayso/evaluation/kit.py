"""The contract kit: tests that put any provider through the real engine, with no model.

They make real writes, so point the business at a test copy of its system.
"""

import secrets
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from unittest import SkipTest

from sayso.business.diary import open_diary
from sayso.business.folder import load_business
from sayso.errors import Problem
from sayso.operations.actor import EVERY_SCOPE, Actor
from sayso.operations.request import Answer, Request
from sayso.providers.factory import build_provider
from sayso.providers.port import NoAnswer, Provider, Surroundings
from sayso.runtime.forms import look, submit
from sayso.runtime.harness import Chat, Harness
from sayso.runtime.messages import Reply
from sayso.schema.checks import validate_schema
from sayso.schema.models import Schema
from sayso.storage.users import add_user, revoke

SCOPE = "contract-kit"
_TESTER = Actor("staff", "kit", frozenset({EVERY_SCOPE}))
NOTHING_LEFT = "nothing was offered. If earlier tests took it all, empty the system in `setup_method`"
MOST_QUESTIONS, PAUSES_S = 20, (1, 2, 5, 10, 20, 30)


def diary_records(harness: Harness) -> list[Mapping[str, Any]]:
    """The `records` of a provider that books in Sayso's diary."""
    tenant = harness.tenant
    with harness.database.reading() as connection:
        diary = open_diary(connection, tenant.business, tenant.catalog, tenant.schema, _TESTER, tenant.now())
        return [booking.parameters or {"name": booking.name} for booking in diary.find()]


class Watched(Provider):
    """A provider, with every request that reaches it noted. It can lose an answer on the way back."""

    def __init__(self, provider: Provider) -> None:
        self.provider, self.requests, self.answers_to_lose = provider, list[Request](), 0

    @property
    def writes(self) -> list[Request]:
        return [request for request in self.requests if request.key]

    async def call(self, request: Request) -> Answer:
        self.requests.append(request)
        answer = await self.provider.call(request)
        if request.key and self.answers_to_lose:
            self.answers_to_lose -= 1
            raise NoAnswer("connection_lost")
        return answer

    def is_idempotent(self, endpoint: str) -> bool:
        return self.provider.is_idempotent(endpoint)

    async def look_up(self, request: Request) -> Answer | None:
        return await self.provider.look_up(request)

    def check(self, schema: Schema) -> list[Problem]:
        return self.provider.check(schema)

    async def start(self) -> None:
        await self.provider.start()

    async def close(self) -> None:
        await self.provider.close()


class ProviderContract:
    """Subclass it as `Test...` in a pytest file: set `folder`, `outcome` and `values`, and write `records`."""

    folder: str | Path
    outcome: str
    """A write. The kit talks its way to the summary, taking the first option wherever `values` has nothing to say."""
    values: Mapping[str, Any]
    """By field key: an entity's id, or what a person would type."""
    capacity: int | None = 1
    """How often that same write succeeds before it is a conflict. None if it never is."""

    def records(self, harness: Harness) -> Sequence[Mapping[str, Any]]:
        """What the system holds: for each write of the outcome, some of its parameters, under their keys."""
        raise NotImplementedError

    def test_the_exact_typed_request_arrives(self) -> None:
        with self._running() as (harness, watched):
            before, chat = list(self.records(harness)), self._summary(harness)
            assert chat.reply["pending"] and not watched.writes, "something was written before the yes"
            agreed = chat.reply["pending"]["parameters"]
            self._expect("succeeded", chat.tap("yes"))
            assert [(sent.parameters, sent.actor.id) for sent in watched.writes] == [(agreed, chat.actor.id)]
            made = list(self.records(harness))
            for record in before:
                made.remove(record)
            assert len(made) == 1, f"one write should have made one new record, not {made}"
            assert made[0] and all(agreed.get(key) == value for key, value in made[0].items()), f"{made} from {agreed}"

    def test_a_conflict_stays_a_conflict(self) -> None:
        if self.capacity is None:
            raise SkipTest("this write never conflicts")
        with self._running() as (harness, watched):
            before = len(self.records(harness))
            *quick, late = (self._summary(harness) for _ in range(self.capacity + 1))
            for chat in quick:
                self._expect("succeeded", chat.tap("yes"))
            self._expect("conflict", late.tap("yes"))
            harness.wait(sum(PAUSES_S))
            assert len(watched.writes) == self.capacity + 1, "a conflict was sent again"
            assert len(self.records(harness)) == before + self.capacity, "a conflict left a record"

    def test_an_unknown_operation_is_rejected_before_any_lookup(self) -> None:
        with self._running() as (harness, watched):
            tenant = harness.tenant
            as_reads = (look(tenant, _TESTER, id, {}) for id in ("no.such.outcome", self.outcome))
            for attempt in (*as_reads, submit(tenant, _TESTER, "no.such.outcome", {}, "form")):
                result = harness.run(attempt)
                assert (result.status, result.error_code) == ("failed", "unknown_operation"), result
            assert not watched.requests, "the provider was asked"

    def test_a_revoked_permission_fails_although_the_conversation_began_with_it(self) -> None:
        with self._running(audience="staff", scopes=[SCOPE]) as (harness, watched):
            before, chat = len(self.records(harness)), self._summary(harness)
            with harness.database.transaction() as connection:
                revoke(connection, harness.business.id, chat.actor.id, [SCOPE])
            self._expect("denied", chat.tap("yes"))
            assert not watched.writes and len(self.records(harness)) == before, "it was written all the same"

    def test_the_same_key_twice_writes_once(self) -> None:
        with self._running() as (harness, watched):
            before, chat = len(self.records(harness)), self._summary(harness)
            yes, watched.answers_to_lose = chat.option("yes"), 1
            chat.send(choice=yes)
            for pause in PAUSES_S:
                harness.wait(pause)
            repeat, first = chat.send(choice=yes), watched.writes[0]
            assert {sent.key for sent in watched.writes} == {first.key}, "a resend had a new key"
            count = len(self.records(harness)) - before
            assert count == 1, f"one key, sent {len(watched.writes)} times, made {count} records"
            if watched.is_idempotent(first.endpoint):
                self._expect("already_completed", repeat)
            else:
                assert len(watched.writes) == 1, "a write was sent again to a provider that is not idempotent"

    @contextmanager
    def _running(self, **changes: Any) -> Iterator[tuple[Harness, Watched]]:
        business = load_business(self.folder)
        published = business.schema.published()
        published["outcomes"] = [o | changes if o["id"] == self.outcome else o for o in published["outcomes"]]
        business = replace(business, schema=validate_schema(published))

        def watch(surroundings: Surroundings) -> Provider:
            return Watched(build_provider(surroundings))

        with Harness(business, now=datetime.now(UTC), provider=watch) as harness:
            assert isinstance(harness.tenant.provider, Watched)
            yield harness, harness.tenant.provider

    def _summary(self, harness: Harness) -> Chat:
        """A new conversation, brought as far as the question that a yes would answer."""
        outcome, actor = harness.tenant.schema.outcome[self.outcome], Actor("customer", secrets.token_hex(8))
        if not actor.may(outcome, harness.tenant.schema):
            actor = replace(_TESTER, id=actor.id)
            with harness.database.transaction() as connection:
                add_user(connection, harness.business.id, actor.id, actor.scopes)
        chat = harness.chat(actor)
        chat.say(next(iter(outcome.examples), outcome.title))
        for _ in range(MOST_QUESTIONS):
            if (pending := chat.reply["pending"]) and pending["outcome"] == self.outcome:
                return chat
            self._answer(chat)
        raise AssertionError(f"the conversation did not reach a summary: {chat.reply['text']}")

    def _answer(self, chat: Chat) -> None:
        asked, offered = (
            chat.reply["asking"] or "",
            [o["value"] for o in chat.reply["options"] if o["value"] is not None],
        )
        key = asked if asked in self.values else asked.partition(".")[0]
        if wanted := [value for value in offered if value in (self.outcome, self.values.get(key))]:
            chat.tap(wanted[0])
        elif key in self.values:
            field = chat.harness.tenant.schema.outcome[self.outcome].field.get(key)
            entity = chat.harness.tenant.catalog.get((field and field.target) or key, str(self.values[key]))
            chat.say(entity.name if entity else str(self.values[key]))
        else:
            assert asked or offered, f"{NOTHING_LEFT}: {chat.reply['text']}"
            assert offered and not chat.reply["pending"], f"`values` has no answer to: {chat.reply['text']}"
            chat.tap(offered[0])

    def _expect(self, status: str, reply: Reply) -> None:
        ended = [(r["status"], r["error_code"]) for r in reply["results"] if r["outcome"] == self.outcome]
        assert [heard for heard, _ in ended] == [status], f"expected {status}, but it ended as {ended}: {reply['text']}"
