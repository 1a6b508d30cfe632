import os
import secrets
from contextlib import closing, contextmanager

import pytest
from sqlalchemy import create_engine, make_url

from sayso.storage.database import Database

POSTGRES = os.environ.get("SAYSO_TEST_DATABASE_URL")


@pytest.fixture(autouse=True, scope="session")
def no_settings_from_outside():
    """A developer's own SAYSO_DATABASE_URL or SAYSO_MODEL must not be reached by a test."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("SAYSO_") and not name.startswith("SAYSO_TEST_")]:
            patch.delenv(name)
        yield


@pytest.fixture(params=["sqlite", "postgresql"] if POSTGRES else ["sqlite"])
def database_url(request):
    """None for SQLite. With SAYSO_TEST_DATABASE_URL set, the test also runs in an empty PostgreSQL schema."""
    with empty_schema(request.param == "postgresql") as url:
        yield url


@contextmanager
def empty_schema(postgresql):
    if not postgresql:
        yield None
        return
    schema, url = f"test_{secrets.token_hex(6)}", make_url(POSTGRES)
    engine = create_engine(url.set(drivername="postgresql+psycopg"), isolation_level="AUTOCOMMIT")
    with engine.connect() as connection:
        connection.exec_driver_sql(f"CREATE SCHEMA {schema}")
        yield url.update_query_dict({"options": f"-csearch_path={schema}"}).render_as_string(hide_password=False)
        connection.exec_driver_sql(f"DROP SCHEMA {schema} CASCADE")
    engine.dispose()


@pytest.fixture
def database(tmp_path, database_url):
    with closing(Database.open(tmp_path / "data", database_url)) as database:
        yield database
