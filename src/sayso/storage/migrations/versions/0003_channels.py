"""Messages that wait for an answer, what became of those sent, and a booking's guests."""

import sqlalchemy as sa
from alembic import op

from sayso.storage.tables import Serial, key, personal_columns, required

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "inbound",
        sa.Column("id", Serial, primary_key=True),
        *map(required, ("business", "channel", "sender", "message_id")),
        *(sa.Column(name, sa.Text) for name in ("text", "choice")),
        *(required(name, sa.Double) for name in ("sent_at", "created_at")),
        required("attempts", sa.Integer),
        sa.Column("due_at", sa.Double),
        *personal_columns(),
        sqlite_autoincrement=True,
    )
    op.create_index("inbound_message", "inbound", ["business", "channel", "sender", "message_id"], unique=True)
    _index_open_rows("inbound_due", "inbound", "due_at")
    _index_open_rows("inbound_line_open", "inbound", "business", "channel", "sender")
    _index_open_rows("outbox_line_open", "outbox", "business", "channel", "recipient")
    op.create_table(
        "contacts",
        *map(key, ("business", "channel", "address")),
        required("heard_at", sa.Double),
        required("opted_out", sa.Boolean),
        *personal_columns(),
    )
    op.create_table("outbox_parts", key("message", sa.BigInteger), key("number", sa.Integer), required("remote_id"))
    op.create_index("outbox_parts_remote", "outbox_parts", ["remote_id"])
    op.create_table("announced", key("business"), key("topic"), required("at", sa.Double))
    op.create_table("booking_guests", key("booking"), key("customer"))
    op.create_index("booking_guests_customer", "booking_guests", ["customer"])


def _index_open_rows(name: str, table: str, *columns: str) -> None:
    is_open = sa.text("due_at IS NOT NULL")
    op.create_index(name, table, list(columns), sqlite_where=is_open, postgresql_where=is_open)
