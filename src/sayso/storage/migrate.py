"""Brings the tables up to date. Revisions are migrations/versions/NNNN_name.py, each with `revision = "NNNN"`."""

from pathlib import Path

from sqlalchemy import Connection, inspect

from sayso.errors import SaysoError

MIGRATIONS = Path(__file__).parent / "migrations"


def newest_revision() -> str:
    return max(file.name[:4] for file in MIGRATIONS.glob("versions/[0-9]*.py"))


def is_current(connection: Connection) -> bool:
    """Asked without importing Alembic, which takes longer than all the rest of opening a database."""
    if not inspect(connection).has_table("alembic_version"):
        return False
    stored = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar() or ""
    if stored > newest_revision():
        raise SaysoError("This database was made by a newer version of Sayso. Upgrade Sayso to open it.")
    return stored == newest_revision()


def upgrade(connection: Connection) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, "head")
