"""The diary, and what providers keep."""

import sqlalchemy as sa
from alembic import op

from sayso.storage.tables import Serial, key, personal_columns, required

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    _bookings()
    _around_bookings()
    _providers()


def _bookings() -> None:
    op.create_table(
        "bookings",
        key("id"),
        *map(required, ("business", "reference", "status", "choices", "name", "name_words", "parameters")),
        *(required(name, sa.BigInteger) for name in ("starts", "ends")),
        *(required(name, sa.Integer) for name in ("party", "version")),
        *(sa.Column(name, sa.Text) for name in ("customer", "subject_type", "subject_id", "source")),
        required("changed_at", sa.Double),
        *personal_columns(),
    )
    op.create_index("bookings_reference", "bookings", ["business", "reference"], unique=True)
    op.create_index("bookings_source", "bookings", ["business", "source"], unique=True)
    op.create_index("bookings_starts", "bookings", ["business", "starts"])
    op.create_index("bookings_customer", "bookings", ["business", "customer", "starts"])
    op.create_index("bookings_subject", "bookings", ["business", "subject_id", "starts"])


def _around_bookings() -> None:
    op.create_table(
        "booking_holds",
        *map(key, ("booking", "dimension")),
        *map(required, ("business", "entity")),
        *(required(name, sa.BigInteger) for name in ("starts", "ends")),
        required("party", sa.Integer),
        sa.Column("capacity", sa.Integer),
        sa.Column("session", sa.Text),
        required("live", sa.Boolean),
    )
    op.create_index("booking_holds_entity", "booking_holds", ["business", "dimension", "entity", "ends"])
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
