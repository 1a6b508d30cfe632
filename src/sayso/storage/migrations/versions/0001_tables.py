"""The first tables."""

from typing import Any

import sqlalchemy as sa
from alembic import op

from sayso.storage.tables import Serial, key, personal_columns, required

revision = "0001"
down_revision = None
NOT_UNDERSTOOD = """trace LIKE '%"understood"\\:false%'"""


def upgrade() -> None:
    _businesses()
    _conversations()
    _writes()
    _messages()
    _bookings()
    _around_bookings()
    _providers()


def _businesses() -> None:
    op.create_table(
        "businesses",
        key("id"),
        *map(_optional, ("catalog_digest", "schema_digest")),
        required("sequence", sa.BigInteger),
    )
    op.create_table(
        "catalog", *map(key, ("business", "subject")), required("event"), required("sequence", sa.BigInteger)
    )
    op.create_index("catalog_changes", "catalog", ["business", "sequence"])
    op.create_table(
        "schemas",
        key("business"),
        key("sequence", sa.BigInteger),
        required("body"),
        required("published_at", sa.Double),
    )
    op.create_table("users", *map(key, ("business", "name")), required("scopes"), required("created_at", sa.Double))
    op.create_table("tokens", key("hash"), *map(required, ("business", "name")))
    op.create_table(
        "console_passes", key("secret_hash"), *map(required, ("kind", "token_hash")), required("expires_at", sa.Double)
    )


def _conversations() -> None:
    op.create_table(
        "conversations",
        *map(key, ("business", "id")),
        *map(required, ("channel", "state", "standing")),
        _optional("awaiting"),
        required("version", sa.Integer),
        required("updated_at", sa.Double),
        *personal_columns(),
    )
    op.create_index("conversations_recent", "conversations", ["business", "updated_at"])
    op.create_table(
        "turns",
        *map(key, ("business", "conversation")),
        key("number", sa.Integer),
        required("trace"),
        *map(_optional, ("message_id", "said", "author")),
        required("at", sa.Double),
        required("reply", sa.LargeBinary),
        *personal_columns(),
    )
    op.create_index("turns_message", "turns", ["business", "conversation", "message_id"], unique=True)
    op.create_index("turns_not_understood", "turns", ["business", "at"], **_where(NOT_UNDERSTOOD))


def _writes() -> None:
    op.create_table(
        "writes",
        key("id"),
        *map(required, ("business", "outcome", "fingerprint", "phase", "release")),
        *map(_optional, ("conversation", "released_by", "result")),
        required("attempts", sa.Integer),
        required("created_at", sa.Double),
        _optional("due_at", sa.Double),
        *personal_columns(),
    )
    op.create_index("writes_due", "writes", ["due_at"], **_where("due_at IS NOT NULL"))
    op.create_index("writes_fingerprint", "writes", ["fingerprint", "created_at"])
    op.create_index("writes_open", "writes", ["fingerprint"], unique=True, **_where("phase IN ('released', 'unknown')"))
    op.create_table(
        "inbox",
        sa.Column("id", Serial, primary_key=True),
        *map(required, ("business", "kind", "summary", "detail")),
        *map(_optional, ("conversation", "write", "taken_by", "closed_by")),
        required("created_at", sa.Double),
        _optional("closed_at", sa.Double),
        *personal_columns(),
        sqlite_autoincrement=True,
    )
    op.create_index("inbox_open", "inbox", ["business", "conversation"], **_where("closed_at IS NULL"))
    op.create_table(
        "audit",
        sa.Column("id", Serial, primary_key=True),
        *map(required, ("business", "action")),
        *map(_optional, ("conversation", "outcome", "status", "write")),
        required("at", sa.Double),
        *personal_columns(),
    )
    op.create_index("audit_business", "audit", ["business", "id"])


def _messages() -> None:
    op.create_table(
        "outbox",
        sa.Column("id", Serial, primary_key=True),
        *map(required, ("business", "channel", "recipient", "body", "status")),
        *map(_optional, ("conversation", "topic", "error")),
        required("attempts", sa.Integer),
        required("created_at", sa.Double),
        _optional("due_at", sa.Double),
        _optional("sent_at", sa.Double),
        *personal_columns(),
        sqlite_autoincrement=True,
    )
    op.create_index("outbox_due", "outbox", ["due_at"], **_where("due_at IS NOT NULL"))
    op.create_index("outbox_line_open", "outbox", ["business", "channel", "recipient"], **_where("due_at IS NOT NULL"))
    op.create_index("outbox_sent", "outbox", ["business", "conversation", "sent_at"])
    op.create_index("outbox_status", "outbox", ["business", "status"])
    op.create_table("outbox_parts", key("message", sa.BigInteger), key("number", sa.Integer), required("remote_id"))
    op.create_index("outbox_parts_remote", "outbox_parts", ["remote_id"])
    op.create_table(
        "inbound",
        sa.Column("id", Serial, primary_key=True),
        *map(required, ("business", "channel", "sender", "message_id")),
        *map(_optional, ("text", "choice")),
        required("sent_at", sa.Double),
        required("created_at", sa.Double),
        required("attempts", sa.Integer),
        _optional("due_at", sa.Double),
        *personal_columns(),
        sqlite_autoincrement=True,
    )
    op.create_index("inbound_due", "inbound", ["due_at"], **_where("due_at IS NOT NULL"))
    op.create_index("inbound_line_open", "inbound", ["business", "channel", "sender"], **_where("due_at IS NOT NULL"))
    op.create_index("inbound_message", "inbound", ["business", "channel", "sender", "message_id"], unique=True)
    op.create_table(
        "contacts",
        *map(key, ("business", "channel", "address")),
        required("heard_at", sa.Double),
        required("opted_out", sa.Boolean),
        *personal_columns(),
    )
    op.create_table("announced", *map(key, ("business", "topic")), required("at", sa.Double))


def _bookings() -> None:
    op.create_table(
        "bookings",
        key("id"),
        *map(required, ("business", "reference", "status", "choices", "name", "name_words", "parameters")),
        *map(_optional, ("names", "customer", "subject_type", "subject_id", "source")),
        required("starts", sa.BigInteger),
        required("ends", sa.BigInteger),
        required("party", sa.Integer),
        required("version", sa.Integer),
        required("changed_at", sa.Double),
        *personal_columns(),
    )
    op.create_index("bookings_customer", "bookings", ["business", "customer", "starts"])
    op.create_index("bookings_reference", "bookings", ["business", "reference"], unique=True)
    op.create_index("bookings_source", "bookings", ["business", "source"], unique=True)
    op.create_index("bookings_starts", "bookings", ["business", "starts"])
    op.create_index("bookings_subject", "bookings", ["business", "subject_id", "starts"])
    op.create_table(
        "booking_holds",
        *map(key, ("booking", "dimension")),
        *map(required, ("business", "entity")),
        _optional("session"),
        required("starts", sa.BigInteger),
        required("ends", sa.BigInteger),
        required("party", sa.Integer),
        required("live", sa.Boolean),
        _optional("capacity", sa.Integer),
    )
    op.create_index("booking_holds_entity", "booking_holds", ["business", "dimension", "entity", "ends"])


def _around_bookings() -> None:
    op.create_table("booking_guests", *map(key, ("booking", "customer")))
    op.create_index("booking_guests_customer", "booking_guests", ["customer"])
    op.create_table(
        "booking_changes",
        sa.Column("id", Serial, primary_key=True),
        *map(required, ("business", "booking", "action")),
        required("at", sa.Double),
        required("starts", sa.BigInteger),
        *personal_columns(),
    )
    op.create_index("booking_changes_booking", "booking_changes", ["booking"])
    op.create_table(
        "booking_feeds",
        key("token_hash"),
        *map(required, ("business", "owner", "choices")),
        required("created_at", sa.Double),
    )


def _providers() -> None:
    op.create_table(
        "receipts",
        *map(key, ("business", "write")),
        required("answer"),
        required("created_at", sa.Double),
        *personal_columns(),
    )
    op.create_table(
        "records",
        *map(key, ("business", "reference")),
        *map(required, ("kind", "title", "parameters")),
        required("item", sa.BigInteger),
        required("created_at", sa.Double),
        *personal_columns(),
    )
    op.create_index("records_actor", "records", ["business", "actor_id"])
    op.create_table("provider_declarations", *map(key, ("business", "kind", "name")), required("body"))


def _optional(name: str, type: Any = sa.Text) -> sa.Column[Any]:
    return sa.Column(name, type)


def _where(condition: str) -> dict[str, Any]:
    return {"sqlite_where": sa.text(condition), "postgresql_where": sa.text(condition)}
