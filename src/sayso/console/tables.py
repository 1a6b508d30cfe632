"""The console's table, and the indexes that keep its pages quick. A time is seconds since 1970."""

from sqlalchemy import Double, Index, Table, text

from sayso.storage.tables import audit, conversations, key, metadata, outbox, required, turns

# Text inside a trace has its quotes escaped, so nothing that a person types can match this.
NOT_UNDERSTOOD = text("""trace LIKE '%"understood"\\:false%'""")

passes = Table(
    "console_passes",
    metadata,
    key("secret_hash"),
    required("kind"),  # a "session", or a "link" that is exchanged for one
    required("token_hash"),  # its user's, so that it ends with that token
    required("expires_at", Double),
)

Index("audit_business", audit.c.business, audit.c.id)
Index("conversations_recent", conversations.c.business, conversations.c.updated_at)
Index("outbox_status", outbox.c.business, outbox.c.status)
Index(
    "turns_not_understood", turns.c.business, turns.c.at, sqlite_where=NOT_UNDERSTOOD, postgresql_where=NOT_UNDERSTOOD
)
