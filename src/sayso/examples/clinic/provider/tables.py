"""The clinic's own tables. Patients are in the catalog, and appointments in the diary."""

from typing import Any

from sqlalchemy import JSON, BigInteger, Boolean, Column, Date, Integer, Text

from sayso import Endpoints

endpoints = Endpoints()
ABOUT = {"patient": "PATIENT"}


def _keys() -> list[Column[Any]]:
    return [Column("id", Integer, primary_key=True), Column("patient", Text, index=True)]


# Whatever goes through stages: tickets, journeys, intake forms, the waitlist, held bookings and merges.
records = endpoints.table(
    "records",
    *_keys(),
    Column("customer", Text, index=True),  # the address that it came from, if a patient began it
    Column("kind", Text, nullable=False),
    Column("title", Text),
    Column("stage", Text, nullable=False),
    Column("open", Boolean, nullable=False, index=True),
    Column("since", Date, nullable=False),
    Column("due", Date),
    Column("details", JSON),
    Column("history", JSON),
    personal=["title", "details", "history"],
    customer="customer",
    about=ABOUT,
)

ledger = endpoints.table(
    "ledger",
    *_keys(),
    Column("kind", Text, nullable=False),
    Column("minor_units", BigInteger, nullable=False),  # what it adds to the balance, so a payment's is negative
    Column("description", Text),
    Column("method", Text),
    Column("day", Date, nullable=False, index=True),
    Column("entered_by", Text, nullable=False),
    Column("voided_by", Text),
    personal=["description"],
    about=ABOUT,
)

messages = endpoints.table(
    "messages",
    *_keys(),
    Column("text", Text),
    Column("day", Date, nullable=False),
    Column("sent_by", Text, nullable=False),
    Column("outbox", BigInteger, nullable=False),
    personal=["text"],
    about=ABOUT,
)

# The phone numbers from which a patient's appointments may be reached.
links = endpoints.table("links", *_keys(), Column("phone", Text, index=True), personal=["phone"], about=ABOUT)

# The record numbers that have been issued.
numbers = endpoints.table("numbers", Column("serial", Integer, primary_key=True, autoincrement=False), personal=[])

OF_A_PATIENT = {"records": records, "ledger": ledger, "messages": messages, "links": links}
