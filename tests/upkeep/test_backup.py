from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Event

import pytest

from sayso.errors import SaysoError
from sayso.runtime.harness import Harness
from sayso.storage.database import Database
from sayso.storage.inbox import add_item
from sayso.storage.outbox import add_outbound
from sayso.storage.tables import inbox
from tests.conftest import POSTGRES, empty_schema
from tests.serving import copy_example
from tests.upkeep.stored import MANAGER, contents, play

ODD_TYPES = """
import datetime as dt, decimal, uuid
import sqlalchemy as sa

odd = endpoints.table(
    "odd",
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("at", sa.DateTime(timezone=True)),
    sa.Column("key", sa.Uuid, unique=True),
    sa.Column("size", sa.Enum("small", "large", name="size")),
    sa.Column("price", sa.Numeric(8, 2)),
    sa.Column("picture", sa.LargeBinary),
    sa.Column("share", sa.Text, nullable=False, server_default="5%"),
    personal=[],
)

@endpoints.migration("fill")
def fill(context):
    at = dt.datetime(2027, 3, 1, 9, tzinfo=dt.UTC)
    row = {"at": at, "key": uuid.UUID(int=7), "size": "large", "price": decimal.Decimal("1.10"), "picture": b"\\0a"}
    context.connection.execute(odd.insert(), row)
"""


@pytest.fixture(params=["to sqlite", "to postgresql"] if POSTGRES else ["to sqlite"])
def elsewhere(request, tmp_path):
    """An empty store, as the `sayso` fixture takes it."""
    with empty_schema(request.param == "to postgresql") as url:
        yield {"data": tmp_path / "restored", "url": url}


def test_a_restored_clinic_has_everything_and_carries_on(clinic, sayso, tmp_path, elsewhere):
    desk = clinic.chat(MANAGER)
    play(desk, "invoice Maria Lopez $40", "open a ticket for Tom Becker: refill", "book Tom Becker with Dr. Chen")
    with clinic.database.transaction() as connection:
        last = add_item(connection, "clinic", "lead", MANAGER, "deleted")
        connection.execute(inbox.delete())
    assert desk.say("invoice Maria Lopez $25")["pending"]
    sayso("backup", tmp_path / "backup.db")
    sayso("restore", tmp_path / "backup.db", **elsewhere)
    assert (tmp_path / "backup.db").stat().st_mode & 0o077 == 0
    with closing(Database.open(*elsewhere.values())) as restored:
        assert contents(restored) == contents(clinic.database)
        with Harness(clinic.business, now=clinic.tenant.now(), database=restored) as again:
            resumed = again.chat(MANAGER, desk.id)
            assert resumed.say("yes")["results"][0]["status"] == "succeeded"
            assert resumed.say("what does Maria Lopez owe")["results"][0]["data"]["balance"] == "65.00"
        with restored.transaction() as connection:
            assert add_item(connection, "clinic", "lead", MANAGER, "new") > last


def test_a_providers_table_keeps_its_types_defaults_and_keys(database, sayso, tmp_path, elsewhere):
    folder = copy_example("shop", tmp_path)
    with (folder / "provider.py").open("a") as code:
        code.write(ODD_TYPES)

    def rows(database, add=False):
        with Harness(folder, database=database) as shop, database.transaction() as connection:
            (odd,) = shop.tenant.provider._endpoints.metadata.tables.values()
            if add:
                assert connection.execute(odd.insert().returning(odd.c.id, odd.c.share)).one() == (2, "5%")
            row = connection.execute(odd.select().filter_by(id=1)).one()
            return [row.at.utctimetuple(), *row[2:]]

    before = rows(database)
    sayso("backup", tmp_path / "backup.db")
    sayso("restore", tmp_path / "backup.db", **elsewhere)
    with closing(Database.open(*elsewhere.values())) as restored:
        assert rows(restored, add=True) == before


def test_a_backup_is_of_one_moment_though_writing_goes_on(database, sayso, tmp_path):
    stop, begun = Event(), Event()

    def write_pairs():
        while not stop.wait(0.001):
            with database.transaction() as connection:
                add_item(connection, "b", "lead", MANAGER, "one")
                add_outbound(connection, "b", "sms", "+1", {"text": "other"}, MANAGER)
            begun.set()

    with ThreadPoolExecutor(1) as pool:
        writing = pool.submit(write_pairs)
        try:
            assert begun.wait(30)
            sayso("backup", tmp_path / "backup.db")
        finally:
            stop.set()
        writing.result()
    sayso("restore", tmp_path / "backup.db", data=tmp_path / "restored", url=None)
    with closing(Database.open(tmp_path / "restored")) as restored:
        stored = contents(restored)
    assert len(stored["inbox"]) == len(stored["outbox"]) > 0


def test_nothing_is_overwritten_and_a_damaged_backup_is_refused(salon, sayso, tmp_path):
    file, before = tmp_path / "backup.db", contents(salon.database)
    sayso("backup", file)
    with pytest.raises(SaysoError, match="already exists"):
        sayso("backup", file)
    with pytest.raises(SaysoError, match="holds data"):
        sayso("restore", file)
    with pytest.raises(SaysoError, match="holds no Sayso data"):
        sayso("backup", tmp_path / "other.db", data=tmp_path / "mistyped", url=None)
    for content in (b"", b"text", file.read_bytes()[:20_000]):
        file.write_bytes(content)
        with pytest.raises(SaysoError, match="not a backup"):
            sayso("restore", file, data=tmp_path / "new", url=None)
    assert contents(salon.database) == before and not (tmp_path / "new").exists()
