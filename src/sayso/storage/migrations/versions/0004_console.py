"""The console's sessions, and the indexes that its pages read by."""

import sqlalchemy as sa
from alembic import op

from sayso.storage.tables import key, required

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "console_passes",
        key("secret_hash"),
        required("kind"),
        required("token_hash"),
        required("expires_at", sa.Double),
    )
    op.create_index("audit_business", "audit", ["business", "id"])
    op.create_index("conversations_recent", "conversations", ["business", "updated_at"])
    op.create_index("outbox_status", "outbox", ["business", "status"])
    missed = sa.text("""trace LIKE '%"understood"\\:false%'""")
    op.create_index("turns_not_understood", "turns", ["business", "at"], sqlite_where=missed, postgresql_where=missed)
