"""Compares what customers agreed to with what the providers did, and with what Sayso says of it."""

import json
from collections import Counter, defaultdict

from sqlalchemy import func, select

from sayso.channels.tables import inbound
from sayso.diary.tables import bookings
from sayso.storage.tables import inbox, outbox, writes

EXPECTED_ERRORS = {"OperationalError", "InterfaceError"}  # while PostgreSQL is down


def unfinished(connection):
    due = [writes.c.phase == "released", inbound.c.due_at.is_not(None), outbox.c.due_at.is_not(None)]
    return sum(connection.scalar(select(func.count()).where(each)) for each in due)


def audit(connection, visits, ledger):
    """How the confirmed writes ended, and the findings."""
    made, phases = defaultdict(list), defaultdict(list)
    booked = connection.execute(select(bookings.c.customer, bookings.c.parameters))
    for customer, parameters in [*ledger, *((customer, json.loads(text)) for customer, text in booked)]:
        made[customer].append(parameters)
    for customer, phase in connection.execute(select(writes.c.actor_id, writes.c.phase)):
        phases[customer].append(phase)
    waiting = Counter(connection.scalars(select(inbox.c.actor_id).filter_by(kind="unknown_write", closed_at=None)))
    endings, findings = Counter(), []
    for visit in visits:
        done, phase = made.pop(visit.customer, []), phases[visit.customer]
        wrong = [*visit.oddities, *faults(visit, done, phase, waiting[visit.customer])]
        findings += [f"{visit.business} {visit.customer}: {fault}" for fault in wrong]
        if visit.confirmed:
            endings[
                f"in the inbox as unknown, written {len(done)} times" if waiting[visit.customer] else "written once"
            ] += 1
    return endings, findings + [f"{customer}: written for nobody who came" for customer in made]


def faults(visit, done, phases, items):
    if len(done) > visit.confirmed:
        yield f"written {len(done)} times, {'for one yes' if visit.confirmed else 'with no yes'}"
    if any(each["name"] != visit.name or not (visit.parameters or {}).items() <= each.items() for each in done):
        yield "what was written is not what was confirmed"
    if not done and {"succeeded", "already_completed"} & set(visit.told):
        yield "told of a success that never was"
    if done and {"failed", "conflict"} & set(visit.told):
        yield "told that a write had failed, though it was made"
    allowed = [(["succeeded"], 1, 0), (["unknown"], 0, 1), (["unknown"], 1, 1)] if visit.confirmed else [([], 0, 0)]
    if (phases, len(done), items) not in allowed:
        yield f"Sayso has it as {phases}, with {len(done)} written and {items} in the inbox"


def logged_faults(log):
    for line in log.read_text().splitlines():
        errors = json.loads(line).get("errors") if line.startswith("{") else None
        if errors and not EXPECTED_ERRORS & {error["type"] for error in errors}:
            yield f"the log has {errors[0]['type']} at {errors[0]['at'][-1:]}"
        elif not line.startswith("{"):
            yield f"the log has a line that is not JSON: {line}"
