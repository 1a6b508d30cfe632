"""Joins two records of one person, keeping all that is needed to part them again."""

from typing import Any

from pydantic import BaseModel

from sayso import Answer, Context, Entity, Failed, succeeded

from .addresses import readdress
from .common import PATIENT, AnyPatient, identity, listing, patient
from .stages import Kind, Record
from .tables import OF_A_PATIENT, endpoints

MERGE = Kind("MERGE", "M", endings=("undone",))


class Merge(BaseModel):
    keep: str
    duplicate: str


class Undo(BaseModel):
    MERGE: str


@endpoints.local("merge_patients", writes=True)
def merge_patients(request: Merge, context: Context) -> Answer:
    if request.keep == request.duplicate:
        raise Failed("same_record", "Those are one and the same record.")
    keep, drop = patient(context, request.keep), patient(context, request.duplicate)
    gained = {key: value for key, value in drop.fields.items() if key not in keep.fields}
    if drop.name not in keep.spellings:
        gained["aliases"] = [*keep.spellings[1:], *drop.spellings]
    kept = context.catalog.update(PATIENT, keep.id, **gained)
    context.catalog.delete(PATIENT, drop.id)
    moved: dict[str, list[int]] = {}
    for name, table in OF_A_PATIENT.items():
        move = table.update().where(table.c.patient == drop.id).values(patient=keep.id)
        moved[name] = list(context.connection.scalars(move.returning(table.c.id)))
    bookings = [booking.id for booking in context.diary.find(subject=(PATIENT, drop.id), statuses=None)]
    _hand_over(context, bookings, kept)
    before: dict[str, Any] = {"into": keep.id, "keep": keep.fields, "dropped": drop.id, "drop": drop.fields}
    record = MERGE.begin(context, "Merge", "merged", keep.id, **before, gained=gained, moved=moved, bookings=bookings)
    return succeeded(kept, message="To take it back, say “undo the merge”.", reference=MERGE.reference(record))


@endpoints.local("list_merges")
def list_merges(request: AnyPatient, context: Context) -> Answer:
    return listing("Merges", (_shown(context, record) for record in reversed(MERGE.find(context, request.PATIENT))))


@endpoints.local("undo_merge", writes=True)
def undo_merge(request: Undo, context: Context) -> Answer:
    """What was moved goes back. What has been added or changed since stays with the record that was kept."""
    record = MERGE.chosen(context)
    was = record.details
    if record.patient != was["into"]:
        raise Failed("merged_again", "The record that was kept has been merged since. Undo that merge first.")
    MERGE.move(context, record, "undone")
    keep = patient(context, was["into"])
    borrowed = {key: was["keep"].get(key) for key, value in was["gained"].items() if keep.fields.get(key) == value}
    restored = context.catalog.put(PATIENT, was["dropped"], was["drop"])
    kept = context.catalog.update(PATIENT, keep.id, **borrowed)
    for name, table in OF_A_PATIENT.items():
        context.connection.execute(table.update().where(table.c.id.in_(was["moved"][name])), {"patient": restored.id})
    _hand_over(context, was["bookings"], restored)
    readdress(context, kept)
    return succeeded(kept, restored, message="Anything added since the merge stays on the record that was kept.")


def _hand_over(context: Context, bookings: list[str], taker: Entity) -> None:
    for id in bookings:
        context.diary.reassign(id, name=taker.name, subject=(PATIENT, taker.id))
    readdress(context, taker)


def _shown(context: Context, record: Record) -> Entity:
    was = record.details
    kept, removed = Entity(PATIENT, was["into"], was["keep"]), Entity(PATIENT, was["dropped"], was["drop"])
    return MERGE.entity(record, kept=f"kept {identity(context, kept)}", removed=f"removed {identity(context, removed)}")
