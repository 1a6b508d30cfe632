"""Work for staff to do: opened, assigned and closed."""

from datetime import date
from typing import Literal

from pydantic import BaseModel

from sayso import Answer, Context, Entity, NeedsInput, succeeded

from .common import AnyPatient, listing, name_of, patient
from .stages import Kind, Record
from .tables import endpoints

TICKET = Kind("TICKET", "T", endings=("closed",))


class Owner(BaseModel):
    TEAM: str | None = None
    STAFF: str | None = None

    def owner(self) -> list[str] | None:
        return ["TEAM", self.TEAM] if self.TEAM else ["STAFF", self.STAFF] if self.STAFF else None


class NewTicket(AnyPatient):
    TEAM: str | None = None
    subject: str
    priority: Literal["normal", "urgent"] = "normal"
    due: date | None = None


class Assignment(Owner):
    TICKET: str


class Closing(BaseModel):
    TICKET: str
    note: str | None = None


class Listing(Owner, AnyPatient):
    pass


@endpoints.local("create_ticket", writes=True)
def create_ticket(request: NewTicket, context: Context) -> Answer:
    about, owner = request.PATIENT and patient(context, request.PATIENT).id, Owner(TEAM=request.TEAM).owner()
    stage = "assigned" if owner else "open"
    record = TICKET.begin(
        context, request.subject, stage, about, due=request.due, owner=owner, priority=request.priority
    )
    return succeeded(_shown(context, record), reference=TICKET.reference(record))


@endpoints.local("assign_ticket", writes=True)
def assign_ticket(request: Assignment, context: Context) -> Answer:
    if not (owner := request.owner()):
        raise NeedsInput("TEAM")
    record = TICKET.chosen(context)
    moved = TICKET.move(context, record, "assigned", due=record.due, note=name_of(context, *owner), owner=owner)
    return succeeded(_shown(context, moved))


@endpoints.local("close_ticket", writes=True)
def close_ticket(request: Closing, context: Context) -> Answer:
    return succeeded(_shown(context, TICKET.move(context, TICKET.chosen(context), "closed", note=request.note)))


@endpoints.local("list_tickets")
def list_tickets(request: Listing, context: Context) -> Answer:
    """The urgent first, and then the oldest."""
    found = [r for r in TICKET.find(context, request.PATIENT) if request.owner() in (None, r.details["owner"])]
    found.sort(key=lambda record: record.details["priority"] != "urgent")
    return listing("Open tickets", (_shown(context, record) for record in found))


def _shown(context: Context, record: Record) -> Entity:
    owner = record.details["owner"]
    held = f"with {name_of(context, *owner) or owner[1]}" if owner else "unassigned"
    return TICKET.entity(record, owner=held, priority=record.details["priority"] == "urgent" and "urgent")
