"""One attempt at a turn: what it loaded, and what it commits."""

import secrets
from collections.abc import Callable
from functools import partial
from time import perf_counter
from typing import Any, Literal

from msgspec.json import decode
from msgspec.structs import replace
from sqlalchemy import Connection

from sayso.dialogue.acts import Option, Proposal, Say
from sayso.dialogue.events import Move
from sayso.dialogue.state import State
from sayso.gate.showing import Showing
from sayso.operations.actor import Actor
from sayso.operations.result import Result
from sayso.runtime.exchange import Exchange
from sayso.runtime.locks import Queue
from sayso.runtime.messages import OUTBOX_CHANNELS, Message, Reply
from sayso.runtime.replying import compose
from sayso.runtime.review import review, shown_entities
from sayso.runtime.standing import NO, YES, Frozen, Standing, Unfinished
from sayso.runtime.telling import post
from sayso.runtime.tenant import Tenant
from sayso.runtime.understanding import Occasion, Understanding
from sayso.runtime.writes import Write, keep_answer, store_move, store_release
from sayso.storage import audit, conversations, inbox
from sayso.storage.conversations import Overtaken
from sayso.storage.tables import Record, document, whose

SOME = "*"


class Sitting:
    def __init__(
        self,
        tenant: Tenant,
        conversation: str,
        actor: Actor,
        message: Message,
        row: Record | None,
        queue: Queue,
        understanding: Understanding,
    ) -> None:
        """If an earlier turn is unfinished, this sitting is for its message, and the one given must wait."""
        self.standing = Standing.of(row.standing) if row else Standing()
        self.message = self.standing.unfinished.message if self.standing.unfinished else message
        self._unseen, message = self.message.id != message.id, self.message
        self.tenant, self.conversation, self.actor, self.queue = tenant, conversation, actor, queue
        self._began, self._version = perf_counter(), row.version if row else 0
        self._posted = message.channel in OUTBOX_CHANNELS
        self._channel = row.channel if row and not self._posted else message.channel
        scene = tenant.scene(actor, message.sent_at or tenant.now())
        # Whoever has lost sight of what the conversation was about starts it afresh.
        remembers = row and self.standing.seen.isdisjoint(scene.view.hidden)
        state = decode(row.state, type=State) if row and remembers else State()
        if not remembers:
            self.standing.seen, self.standing.labels = frozenset(), {}
        occasion = Occasion(tenant.business, scene, state)
        self.exchange = Exchange(tenant, conversation, occasion, understanding)
        self.arrived_at, self.drawn_at = message.arrived_at or tenant.clock.now(), scene.now.timestamp()
        self.said_yes = False
        self.ending: tuple[Write, Write] | None = None
        """The released write's next move, until it is stored."""
        self._reported: Write | None = None
        self._also: list[Callable[[Connection], object]] = []

    def report(self, write: Write) -> None:
        self._reported = write
        self.exchange.note_gate(write.id, write.phase)
        self.exchange.touch(write.concerns(self.tenant))

    def audit_refusal(self, frozen: Frozen, result: Result) -> None:
        chosen = (entity for found in frozen.proposal.entities.values() for entity in found)
        concerns = [(entity.type, entity.id) for entity in chosen if entity.type in self.tenant.scoped]
        self.exchange.audit.append(audit.Entry("write", result.outcome, result.status, frozen.id, concerns))

    def call_a_person(self, kind: Literal["handoff", "urgent"], reason: str = "") -> None:
        self.standing.mode = "taken" if self.standing.mode == "taken" else "waiting"
        about = self.tenant.id, kind, self.actor, reason or self._said() or ""

        def add_item(connection: Connection) -> None:
            view = self.exchange.occasion.scene.view
            named = [ref for ref in self.exchange.concerns if view.sees(ref[0])]
            inbox.add_item(connection, *about, conversation=self.conversation, concerns=named)

        self._also.append(add_item)

    def carry_on(self) -> None:
        """An urgent item stays in the inbox."""
        self.standing.mode, which = "assistant", inbox.in_conversation(self.conversation, "handoff")
        self._also.append(partial(inbox.close_items, business=self.tenant.id, which=which, by=None))

    async def commit_release(self, write: Write) -> None:
        """The write is on disk, with the message that released it, before it is sent."""
        unfinished = Unfinished(write.id, self.message, write.due_at or 0)
        standing = replace(self.standing, unfinished=unfinished, latest=write.id)
        values = {"standing": standing.stored()}

        def release(connection: Connection) -> None:
            conversations.save(connection, self.tenant.id, self.conversation, self._version, values)
            store_release(connection, self.tenant, write, self.message.id)

        await self.tenant.database.write(release, brief=True)
        self.standing.latest, self._version = write.id, self._version + 1

    async def commit(self, move: Move) -> Reply:
        """State, reply, trace, the write's ending, audit, inbox and outbox, together. Raises Overtaken."""
        exchange, standing, said = self.exchange, self.standing, self._said()
        review(move, exchange.occasion.scene.view, exchange.vouched)
        self._complete(move)
        reply = compose(move, exchange, standing.frozen)
        standing.unfinished, standing.labels = None, {option["id"]: option["label"] for option in reply["options"]}
        now, message = self.tenant.clock.now(), self.message
        state = document(exchange.occasion.state)
        values = {"state": state, "standing": standing.stored(), "channel": self._channel, "updated_at": now}
        asks = move.next_action not in ("none", "wait_for_human")
        values["awaiting"] = document([move.next_action, move.intent, move.asking]) if asks else None
        heard = {"id": message.id, "text": message.text, "choice": message.choice, "sent_at": message.sent_at}
        ms = round(1000 * (perf_counter() - self._began), 2)
        trace = {"message": heard, **exchange.trace(), "understood": move.understood, "ms": ms}
        turn = {"message_id": message.id, "at": now, "said": said, "reply": document(reply)}
        turn["trace"] = document(trace)
        await self.tenant.database.write(self._store, values, turn, reply, brief=True)
        self.ending, self.queue.replied_at = None, self.tenant.clock.now()
        return reply

    async def rescue(self) -> None:
        """The turn did not commit. What the provider answered is kept all the same."""
        if self.ending:
            await self.tenant.database.write(keep_answer, self.tenant, *self.ending)

    async def store_ending(self) -> None:
        """Ahead of the reply, when the turn goes on to reads, which can outlast its claim, or to another summary."""
        if self.ending:
            await self.tenant.database.write(self._store_ending_alone, brief=True)
            self.ending, self._version = None, self._version + 1

    def _store_ending_alone(self, connection: Connection) -> None:
        conversations.save(connection, self.tenant.id, self.conversation, self._version, {})
        self._store_ending(connection)

    def _store_ending(self, connection: Connection) -> None:
        if self.ending and not store_move(connection, self.tenant, *self.ending):
            raise Overtaken

    def _store(self, connection: Connection, values: dict[str, Any], turn: dict[str, Any], reply: Reply) -> None:
        business, exchange, frozen = self.tenant.id, self.exchange, self.standing.frozen
        if self._version:
            conversations.save(connection, business, self.conversation, self._version, values)
        else:
            conversations.create(connection, business, self.conversation, values | whose(self.actor))
        self._store_ending(connection)
        where = {"business": business, "conversation": self.conversation, "number": self._version + 1}
        conversations.append_turn(connection, where | turn | whose(self.actor, exchange.concerns))
        audit.record(connection, business, self.actor, self.conversation, turn["at"], exchange.audit)
        for work in self._also:
            work(connection)
        if self._posted and reply["text"]:
            topic = frozen.topic if frozen else None
            post(
                connection, business, self.conversation, self.actor, self._version + 1, reply, topic, exchange.concerns
            )

    def _complete(self, move: Move) -> None:
        """Add the runtime's part to the dialogue's move."""
        if move.proposal:
            frozen = self.standing.frozen = self._freeze(move.proposal)
            self.exchange.note_gate(frozen.id, "frozen")
            move.options = [
                Option(YES + frozen.id, "yes", Say("option_yes")),
                Option(NO + frozen.id, "no", Say("option_no")),
            ]
        elif self._reported and self._reported.phase == "unknown" and move.next_action == "none":
            move.next_action = "wait_for_human"
        elif not move.acts and self.standing.mode == "assistant":
            move.acts.append(Say("what_next"))
        if self.tenant.scoped:
            self._note_what_is_shown(move)

    def _freeze(self, proposal: Proposal) -> Frozen:
        now = self.tenant.clock.now()
        showing = Showing(self.drawn_at, None if self._posted or self._unseen else now, self.said_yes)
        expires_at = now + 60 * self.tenant.settings.summary_minutes
        beside = self._reported.id if self._reported else None
        return Frozen(secrets.token_hex(16), proposal, expires_at, showing, self._posted, beside)

    def _note_what_is_shown(self, move: Move) -> None:
        targets = {f.key: f.target for outcome in self.tenant.schema.outcomes for f in outcome.fields if f.target}
        shown = list(shown_entities(move))
        for key, value in move.entities.items():
            shown += [(targets.get(key, key), id) for id in (value if isinstance(value, list) else [value])]
        # A narrowing question shows the candidates' traits, and names none of them.
        shown += [(targets.get(key, key), SOME) for key in move.ambiguities]
        self.exchange.touch(shown, lambda refs: audit.Entry("shown", move.intent, concerns=refs))
        hidden = self.exchange.occasion.scene.view.hidden
        self.standing.seen |= {dimension for dimension, _ in self.exchange.concerns} - hidden

    def _said(self) -> str | None:
        """For the transcript: the words, or the label of what was tapped."""
        choice = self.message.choice
        return self.message.text if choice is None else self.standing.labels.get(choice)
