"""The first tables."""

from typing import Any

import sqlalchemy as sa
from alembic import op

from sayso.storage.tables import Serial, personal_columns, required

revision = "0001"
down_revision = None


def _where(condition: str) -> dict[str, Any]:
    return {"sqlite_where": sa.text(condition), "postgresql_where": sa.text(condition)}


def upgrade() -> None:
    op.create_table(
        "audit",
        sa.Column("id", Serial),
        required("business"),
        required("at", sa.Double),
        sa.Column("conversation", sa.Text),
        required("action"),
        sa.Column("outcome", sa.Text),
        sa.Column("status", sa.Text),
        sa.Column("write", sa.Text),
        *personal_columns(),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "businesses",
        required("id"),
        required("sequence", sa.BigInteger),
        sa.Column("catalog_digest", sa.Text),
        sa.Column("schema_digest", sa.Text),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "catalog",
        required("business"),
        required("subject"),
        required("sequence", sa.BigInteger),
        required("event"),
        sa.PrimaryKeyConstraint("business", "subject"),
    )
    op.create_index("catalog_changes", "catalog", ["business", "sequence"])
    op.create_table(
        "conversations",
        required("business"),
        required("id"),
        required("version", sa.Integer),
        required("channel"),
        required("state"),
        required("standing"),
        required("updated_at", sa.Double),
        *personal_columns(),
        sa.PrimaryKeyConstraint("business", "id"),
    )
    op.create_table(
        "inbox",
        sa.Column("id", Serial),
        required("business"),
        required("kind"),
        sa.Column("conversation", sa.Text),
        sa.Column("write", sa.Text),
        required("summary"),
        required("detail"),
        required("created_at", sa.Double),
        sa.Column("taken_by", sa.Text),
        sa.Column("closed_at", sa.Double),
        sa.Column("closed_by", sa.Text),
        *personal_columns(),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index("inbox_open", "inbox", ["business", "conversation"], **_where("closed_at IS NULL"))
    op.create_table(
        "outbox",
        sa.Column("id", Serial),
        required("business"),
        required("channel"),
        required("recipient"),
        sa.Column("conversation", sa.Text),
        sa.Column("topic", sa.Text),
        required("body"),
        required("status"),
        required("attempts", sa.Integer),
        sa.Column("due_at", sa.Double),
        sa.Column("error", sa.Text),
        required("created_at", sa.Double),
        sa.Column("sent_at", sa.Double),
        *personal_columns(),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index("outbox_due", "outbox", ["due_at"], **_where("due_at IS NOT NULL"))
    op.create_index("outbox_sent", "outbox", ["business", "conversation", "sent_at"])
    op.create_index("outbox_topic", "outbox", ["business", "topic"], **_where("topic IS NOT NULL"))
    op.create_table(
        "schemas",
        required("business"),
        required("sequence", sa.BigInteger),
        required("body"),
        required("published_at", sa.Double),
        sa.PrimaryKeyConstraint("business", "sequence"),
    )
    op.create_table(
        "turns",
        required("business"),
        required("conversation"),
        required("number", sa.Integer),
        sa.Column("message_id", sa.Text),
        required("at", sa.Double),
        sa.Column("said", sa.Text),
        sa.Column("author", sa.Text),
        required("reply"),
        required("trace"),
        *personal_columns(),
        sa.PrimaryKeyConstraint("business", "conversation", "number"),
    )
    op.create_index("turns_message", "turns", ["business", "conversation", "message_id"], unique=True)
    op.create_table(
        "users",
        required("business"),
        required("name"),
        required("scopes"),
        required("created_at", sa.Double),
        sa.PrimaryKeyConstraint("business", "name"),
    )
    op.create_table("tokens", required("hash"), required("business"), required("name"), sa.PrimaryKeyConstraint("hash"))
    op.create_table(
        "writes",
        required("id"),
        required("business"),
        sa.Column("conversation", sa.Text),
        sa.Column("released_by", sa.Text),
        required("outcome"),
        required("fingerprint"),
        required("phase"),
        required("release"),
        required("attempts", sa.Integer),
        sa.Column("due_at", sa.Double),
        sa.Column("result", sa.Text),
        required("created_at", sa.Double),
        *personal_columns(),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("writes_due", "writes", ["due_at"], **_where("due_at IS NOT NULL"))
    op.create_index("writes_fingerprint", "writes", ["fingerprint", "created_at"])
    op.create_index("writes_open", "writes", ["fingerprint"], unique=True, **_where("phase IN ('released', 'unknown')"))
