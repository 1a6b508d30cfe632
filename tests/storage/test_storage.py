import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from importlib import import_module
from pathlib import Path
from random import Random

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import select

import sayso
from sayso.catalog.events import Event, winners
from sayso.errors import SaysoError
from sayso.storage import users
from sayso.storage.catalog import changes, store_events, stored_events
from sayso.storage.database import Database
from sayso.storage.tables import metadata, tokens


def test_the_migrations_make_exactly_the_declared_tables(database):
    root = Path(sayso.__file__).parent
    for file in root.glob("*/*tables.py"):
        import_module(f"sayso.{file.parent.name}.{file.stem}")
    with database.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_replicas_may_start_together_on_an_empty_database(tmp_path, database_url):
    with ThreadPoolExecutor(4) as pool:
        for database in pool.map(lambda _: Database.open(tmp_path, database_url), range(4)):
            database.close()


def test_a_database_from_a_newer_version_or_a_file_that_is_not_one_is_refused(tmp_path):
    with closing(Database.open(tmp_path)) as database, database.transaction() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(SaysoError, match="newer version"):
        Database.open(tmp_path)
    (tmp_path / "sayso.db").write_text("not a database" * 100)
    with pytest.raises(SaysoError, match="cannot be opened"):
        Database.open(tmp_path)


def test_only_its_owner_can_read_the_database_even_in_a_shared_folder(tmp_path):
    tmp_path.chmod(0o755)
    with closing(Database.open(tmp_path)):
        assert {file.stat().st_mode & 0o777 for file in tmp_path.iterdir()} == {0o600}


def test_commits_are_synced_to_disk(tmp_path):
    with closing(Database.open(tmp_path)) as database, database.reading() as connection:
        assert connection.exec_driver_sql("PRAGMA synchronous").scalar() == 2


def test_a_transaction_that_raises_leaves_nothing(database):
    with pytest.raises(ZeroDivisionError), database.transaction() as connection:
        store_events(connection, "b", [Event.entity("A", "1", {})])
        raise ZeroDivisionError
    with database.reading() as connection:
        assert list(stored_events(connection, "b")) == []


def test_any_order_and_batching_of_events_stores_the_same_catalog(database):
    rng, contents = Random(0), [None, {}, {"name": "a"}, {"name": "é"}]
    events = [Event.entity("A", rng.choice("1234"), rng.choice(contents), rng.randrange(3)) for _ in range(20)]
    events += [Event.link("r", [("A", "1"), ("B", "2")], rng.choice(contents), rng.randrange(2)) for _ in range(5)]
    with database.transaction() as connection:
        for business in "abcd":
            shuffled = rng.sample(events * 2, 2 * len(events))
            for start in range(0, len(shuffled), 7):
                store_events(connection, business, shuffled[start : start + 7])
            assert sorted(stored_events(connection, business), key=str) == sorted(winners(events)[0], key=str)


def test_a_follower_misses_no_change_while_writers_race(database):
    def write(number):
        with database.transaction() as connection:
            store_events(connection, "b", [Event.entity("A", str(number), {})])

    seen, after = set(), 0
    with ThreadPoolExecutor(4) as pool, database.reading() as connection:
        writing, done = [pool.submit(write, number) for number in range(40)], False
        while not done:
            done = all(future.done() for future in writing)
            events, after = changes(connection, "b", after)
            seen |= {event.members for event in events}
    assert len(seen) == 40


def test_a_token_is_kept_hashed_and_dies_with_its_user(database):
    with database.transaction() as connection:
        token = users.add_user(connection, "b", "ada", ["inbox"])
        assert token not in str(connection.execute(select(tokens)).all())
        users.add_user(connection, "b", "ada", ["more"])
        assert users.holder_of(connection, users.token_hash(token))[1].scopes == {"inbox", "more"}
        with pytest.raises(SaysoError, match="does not hold"):
            users.revoke(connection, "b", "ada", ["inbx"])
        users.revoke(connection, "b", "ada")
        users.add_user(connection, "b", "ada")
        assert users.holder_of(connection, users.token_hash(token)) is None
        assert users.find_user(connection, "b", "ada").scopes == set()


def test_a_brief_write_waits_its_turn_without_holding_up_the_loop(database):
    async def race():
        with database.transaction() as connection:
            store_events(connection, "b", [Event.entity("A", "1", {})])
            later = asyncio.create_task(database.write(store_events, "b", [Event.entity("A", "2", {})], brief=True))
            await asyncio.sleep(0)
            assert (await database.peek(changes, "b", 0))[0] == [] and not later.done()
        await later
        return await database.peek(changes, "b", 0)

    assert asyncio.run(race())[1] == 2
