"""Times the console's pages on a large clinic: python -m bench.console [POSTGRESQL_URL]

The demo's clinic is grown to 10,000 patients, then 100,000, and its conversations are copied up to as many turns and
audit entries, all within four weeks. Each page is fetched over loopback HTTP from a real `sayso serve`.
"""

import statistics
import sys
import time
from contextlib import closing
from datetime import date, timedelta
from itertools import cycle, islice
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryDirectory

from sqlalchemy import select

from sayso.business.folder import load_business
from sayso.catalog.events import Event
from sayso.console.passes import start_session
from sayso.examples.demo import NAMES, busy_day, move_in
from sayso.storage.catalog import store_events
from sayso.storage.database import Database
from sayso.storage.tables import audit, conversations, turns
from tests.serving import Served

SIZES, RUNS = (10_000, 100_000), 7
DAY = busy_day(date.today() + timedelta(1))  # noqa: DTZ011
PAGES = [
    "assistant",
    f"diary?day={DAY}",
    f"diary?day={DAY}&mode=week",
    f"diary/do?outcome=appointment.book&find+PATIENT=lopez&PATIENT=maria-lopez&day={DAY}",
    f"diary/hours?of=STAFF&id=sara-ahmad&from={DAY}",
    "inbox",
    "insights",
    "traces",
    "traces?q=nobody",
    "business",
    "business/catalog?of=PATIENT&page=1000",
    "business/catalog?of=PATIENT&q=maria+lopez",
    "audit",
    "audit?of=PATIENT&id=nobody",
]


def grow(connection, size):
    people = zip(range(size), cycle(NAMES))
    fields = ({"name": name, "born": "1980-01-01", "record": f"X{n}", "phone": f"+1415{n:07}"} for n, name in people)
    store_events(connection, "clinic", [Event.entity("PATIENT", each["record"], each) for each in fields])
    talks, said, logged = (
        [dict(row) for row in connection.execute(select(table)).mappings()] for table in (conversations, turns, audit)
    )
    for copy in range(size // len(said)):
        connection.execute(conversations.insert(), [row | {"id": renamed(row["id"], copy)} for row in talks])
        connection.execute(turns.insert(), [row | {"conversation": renamed(row["conversation"], copy)} for row in said])
    entries = [{key: value for key, value in row.items() if key != "id"} for row in logged]
    connection.execute(audit.insert(), list(islice(cycle(entries), size)))
    connection.exec_driver_sql("ANALYZE" if connection.dialect.name == "postgresql" else "SELECT 1")


def renamed(id, copy):
    return f"{id[:-8]}{copy:08x}"


def timed(server, page, cookie):
    began = time.perf_counter()
    status, _, body = server.fetch(f"/console/{page}", headers={"Cookie": f"sayso_console={cookie}"})
    assert status == 200 and b"Sign out" in body, (page, status)
    return 1000 * (time.perf_counter() - began)


def measure(size, url):
    print(f"With {size:,} of each:")
    with TemporaryDirectory() as data:
        with closing(Database.open(Path(data), url)) as database:
            token = move_in(load_business("example:clinic"), database)
            with database.transaction() as connection:
                grow(connection, size)
                cookie = start_session(connection, token, "")
        server = Served(data, "example:clinic", database_url=url, log=DEVNULL)
        try:
            for page in PAGES:
                first, *later = (timed(server, page, cookie) for _ in range(RUNS + 1))
                print(f"{statistics.median(later):6.0f} ms, first {first:5.0f} ms  {page}")
        finally:
            server.stop()


if __name__ == "__main__":
    for size in SIZES[-1:] if sys.argv[1:] else SIZES:  # a given database can be filled only once
        measure(size, next(iter(sys.argv[1:]), None))
