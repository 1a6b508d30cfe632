"""The question that a conversation waits at, so that it can be counted without reading its turns."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("conversations", sa.Column("awaiting", sa.Text))
