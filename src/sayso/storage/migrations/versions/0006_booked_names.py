"""What a booking's choices were called, so that it can still be read once one has left the catalog."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("bookings", sa.Column("names", sa.Text))
