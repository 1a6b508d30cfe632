"""The channels' tables. A time is seconds since 1970."""

from sqlalchemy import BigInteger, Boolean, Column, Double, Index, Integer, Table, Text, text

from sayso.storage.tables import Serial, key, metadata, outbox, partial_index, personal_columns, required

_OPEN = text("due_at IS NOT NULL")
_LINE = outbox.c.business, outbox.c.channel, outbox.c.recipient
Index("outbox_line_open", *_LINE, sqlite_where=_OPEN, postgresql_where=_OPEN)

# A row outlives its answer, without its words, so that a redelivery is known.
inbound = Table(
    "inbound",
    metadata,
    Column("id", Serial, primary_key=True),
    required("business"),
    required("channel"),
    required("sender"),
    required("message_id"),
    Column("text", Text),
    Column("choice", Text),
    required("sent_at", Double),
    required("created_at", Double),
    required("attempts", Integer),
    Column("due_at", Double),
    *personal_columns(),
    Index("inbound_message", "business", "channel", "sender", "message_id", unique=True),
    partial_index("inbound_due", "due_at", where="due_at IS NOT NULL"),
    partial_index("inbound_line_open", "business", "channel", "sender", where="due_at IS NOT NULL"),
    sqlite_autoincrement=True,
)

contacts = Table(
    "contacts",
    metadata,
    key("business"),
    key("channel"),
    key("address"),
    required("heard_at", Double),
    required("opted_out", Boolean),
    *personal_columns(),
)

# One row for each part of an outbound message that a medium has taken.
parts = Table(
    "outbox_parts",
    metadata,
    key("message", BigInteger),
    key("number", Integer),
    required("remote_id"),
    Index("outbox_parts_remote", "remote_id"),
)

# What has been put in the outbox once, and must not be again: a reminder, or word of an inbox item.
announced = Table("announced", metadata, key("business"), key("topic"), required("at", Double))
