"""What providers that run inside Sayso keep in its database."""

from sqlalchemy import BigInteger, Double, Index, Table

from sayso.storage.tables import key, metadata, personal_columns, required

receipts = Table(
    "receipts",
    metadata,
    key("business"),
    key("write"),
    required("answer"),
    required("created_at", Double),
    *personal_columns(),
)

# Orders and leads.
records = Table(
    "records",
    metadata,
    key("business"),
    key("reference"),
    required("kind"),
    required("title"),
    required("parameters"),
    required("item", BigInteger),  # in the inbox
    required("created_at", Double),
    *personal_columns(),
    Index("records_actor", "business", "actor_id"),
)

# A python provider's own tables, and the migrations of its that have run.
declarations = Table("provider_declarations", metadata, key("business"), key("kind"), key("name"), required("body"))
