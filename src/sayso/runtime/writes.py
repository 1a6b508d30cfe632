"""A released write, and how each of its moves is stored."""

from datetime import datetime

from msgspec import Struct
from msgspec.json import decode
from msgspec.structs import replace
from sqlalchemy import Connection

from sayso.catalog.events import Ref
from sayso.dialogue.acts import Act, Proposal, Receipt, Say
from sayso.gate import life
from sayso.gate.life import OPEN, Phase, Signal
from sayso.operations.actor import Actor
from sayso.operations.request import Request
from sayso.operations.result import Result
from sayso.runtime.messages import plain_reply
from sayso.runtime.review import discreet, redact
from sayso.runtime.telling import Held, hold
from sayso.runtime.tenant import Tenant
from sayso.storage import audit, inbox, writes
from sayso.storage.tables import Record, document, whose

CLAIM_MARGIN_S, LONGEST_CLAIM_S = 2, 15  # a send that takes longer renews its claim


class Release(Struct, frozen=True):
    """What was agreed to, by whom, and all that is needed to send it again."""

    proposal: Proposal
    endpoint: str
    actor: Actor
    now: datetime
    idempotent: bool


class Write(Struct, frozen=True):
    id: str
    business: str
    conversation: str | None
    release: Release
    created_at: float
    due_at: float | None
    phase: Phase = "released"
    attempts: int = 1
    """How often it has been claimed, to be sent or looked up."""
    answer: Result | None = None

    @classmethod
    def of(cls, row: Record) -> "Write":
        release, answer = decode(row.release, type=Release), row.result and decode(row.result, type=Result)
        where = row.id, row.business, row.conversation
        return cls(*where, release, row.created_at, row.due_at, row.phase, row.attempts, answer)

    @property
    def result(self) -> Result:
        return self.answer or Result(self.release.proposal.outcome, "unknown")

    @property
    def repeated(self) -> Result:
        """What a second yes is told."""
        return replace(self.result, status="already_completed" if self.phase == "succeeded" else self.result.status)

    def request(self, tenant: Tenant) -> Request:
        release, proposal = self.release, self.release.proposal
        what = proposal.outcome, release.endpoint, proposal.parameters
        now = release.now.astimezone(tenant.settings.zone)
        return Request(self.business, *what, release.actor, now, proposal.entities, self.conversation, self.id)

    def concerns(self, tenant: Tenant) -> list[Ref]:
        if not tenant.scoped:
            return []
        chosen = [entity for found in self.release.proposal.entities.values() for entity in found]
        named = (ref for entity in (*chosen, *self.result.entities) for ref in entity.mentions)
        return [ref for ref in (*named, *self.result.about) if ref[0] in tenant.scoped]

    def moved(self, signal: Signal, result: Result, due_at: float | None = None) -> "Write":
        phase = life.after(self.phase, signal)
        answer = replace(result, status="failed") if phase == "failed" else result
        return replace(self, phase=phase, answer=answer, due_at=due_at)


def claim_until(tenant: Tenant) -> float:
    return tenant.clock.now() + min(tenant.settings.provider.timeout_s + CLAIM_MARGIN_S, LONGEST_CLAIM_S)


def released(
    tenant: Tenant, id: str, conversation: str | None, proposal: Proposal, actor: Actor, now: datetime
) -> Write:
    """The write that a yes makes, claimed for its first send. Raises Rejected."""
    endpoint = tenant.registry.admit(actor, proposal.outcome, proposal.parameters, proposal.entities, write=True)
    release = Release(proposal, endpoint, actor, now, tenant.provider.is_idempotent(endpoint))
    return Write(id, tenant.id, conversation, release, tenant.clock.now(), claim_until(tenant))


def fingerprint_of(tenant: Tenant, actor: Actor, proposal: Proposal) -> str:
    return life.fingerprint(tenant.id, actor, proposal.outcome, proposal.parameters)


def store_release(connection: Connection, tenant: Tenant, write: Write, message: str | None) -> None:
    """Raises Duplicate."""
    release = write.release
    row = {
        "id": write.id,
        "business": write.business,
        "conversation": write.conversation,
        "released_by": message,
        "outcome": release.proposal.outcome,
        "fingerprint": fingerprint_of(tenant, release.actor, release.proposal),
        "phase": write.phase,
        "release": document(release),
        "attempts": write.attempts,
        "due_at": write.due_at,
        "created_at": write.created_at,
    }
    writes.add(connection, row | whose(release.actor, write.concerns(tenant)))


async def fetch(tenant: Tenant, id: str) -> Write | None:
    row = await tenant.database.peek(writes.get, id)
    return Write.of(row) if row and row.business == tenant.id else None


async def twin_of(tenant: Tenant, actor: Actor, proposal: Proposal) -> Write | None:
    row = await tenant.database.peek(writes.twin, fingerprint_of(tenant, actor, proposal))
    return Write.of(row) if row else None


def store_move(connection: Connection, tenant: Tenant, was: Write, now: Write, by: Actor | None = None) -> bool:
    """With its audit entry and inbox item. False if the write has moved on meanwhile. `by` is who settled it."""
    actor, concerns = now.release.actor, now.concerns(tenant)
    values = {"phase": now.phase, "due_at": now.due_at, "result": document(now.result)}
    if not writes.change(connection, was.id, was.phase, was.attempts, values | whose(actor, concerns)):
        return False
    if now.phase == was.phase:
        return True
    entry = audit.Entry("settle" if by else "write", now.result.outcome, now.phase, now.id, concerns)
    audit.record(connection, tenant.id, by or actor, now.conversation, tenant.clock.now(), [entry])
    if now.phase == "unknown":
        _ask_a_person(connection, tenant, now)
    elif was.phase == "unknown":
        inbox.close_items(connection, tenant.id, inbox.about_write(now.id), by.id if by else None)
    return True


def store_news(connection: Connection, tenant: Tenant, was: Write, now: Write, by: Actor | None = None) -> Write:
    """Store a move outside any turn, tell the person of it, and return the write as it then stands."""
    return _store_late(connection, tenant, was, now, by, hold(connection, tenant, was.conversation))


def keep_answer(connection: Connection, tenant: Tenant, was: Write, now: Write) -> None:
    """For a turn that failed to commit. If it is still to be finished, its own reply will tell the person."""
    conversation = hold(connection, tenant, was.conversation)
    unfinished = conversation.standing.unfinished if conversation else None
    _store_late(connection, tenant, was, now, None, None if unfinished and unfinished.write == was.id else conversation)


def _store_late(
    connection: Connection, tenant: Tenant, was: Write, now: Write, by: Actor | None, listener: Held | None
) -> Write:
    row = writes.get(connection, was.id, locking=True)
    held = Write.of(row) if row else was
    if held.phase not in OPEN:
        return held
    if now.phase not in OPEN:  # a clear answer stands, whoever has claimed the write since
        was, now = held, held.moved(now.result.status, now.result)
    if not store_move(connection, tenant, was, now, by):
        return held
    if listener and now.phase != was.phase:
        _tell(listener, tenant, now)
    return now


def _tell(conversation: Held, tenant: Tenant, write: Write) -> None:
    view = write.release.actor.view(tenant.catalog, tenant.schema)
    result = redact(write.result, view)
    receipt = Receipt(discreet(write.release.proposal, view), result)
    acts: list[Act] = [Say("write_news", {"title": receipt.proposal.title})]
    acts.append(Say("write_passed_on") if write.phase == "unknown" else receipt)
    text = tenant.speaker.at(tenant.now()).text(acts)
    reply = plain_reply(text, "wait_for_human" if write.phase == "unknown" else "none", result)
    conversation.tell(reply, concerns=write.concerns(tenant), trace={"gate": [{"id": write.id, "phase": write.phase}]})


def _ask_a_person(connection: Connection, tenant: Tenant, write: Write) -> None:
    proposal = write.release.proposal
    rows = tenant.speaker.rows(proposal)
    detail = {"outcome": proposal.outcome, "parameters": proposal.parameters, "rows": rows, "key": write.id}
    inbox.add_item(
        connection,
        tenant.id,
        "unknown_write",
        write.release.actor,
        f"{proposal.title}: {', '.join(value for _, value in rows)}".removesuffix(": "),
        conversation=write.conversation,
        write=write.id,
        detail=detail | {"error_code": write.result.error_code},
        concerns=write.concerns(tenant),
    )
