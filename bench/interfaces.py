"""Every other interface, at its usual size and at ten times that: python -m bench.interfaces

A command is timed as a user meets it, start-up included.
"""

import csv
import subprocess
import time
from contextlib import closing
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

from bench.clinic import people
from bench.rig import GIVEN, SURNAMES, Chat, entity, post, table
from bench.turns import SERVICES
from sayso.business.diary import open_diary
from sayso.diary.slots import Slot
from sayso.operations.actor import Actor
from sayso.runtime.harness import Harness
from sayso.storage.database import Database
from tests.serving import SAYSO, Served


def ms(work, runs=3):
    def once():
        began = time.perf_counter()
        work()
        return 1000 * (time.perf_counter() - began)

    return median(once() for _ in range(runs))


def sayso(*arguments):
    done = subprocess.run([*SAYSO, *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr


def write_table(file, rows):
    with file.open("w", newline="") as opened:
        writer = csv.DictWriter(opened, rows[0].keys())
        writer.writeheader()
        writer.writerows(rows)
    return file


def commands(root, times):
    dice, made = Random(0), count()
    services = [{"Service": service["fields"]["name"], "Minutes": 30, "Price": 40} for service in SERVICES]
    staff = [
        {
            "Name": f"{dice.choice(GIVEN)} {surname}",
            "Branch": f"{SURNAMES[number // 25 * 97]} Center",
            "Services": ", ".join(service["Service"] for service in dice.sample(services, 3)),
            "Hours": "Mon-Sun 9am-5pm",
        }
        for number, surname in enumerate(dice.sample(SURNAMES, 50 * times))
    ]
    files = write_table(root / "staff.csv", staff), write_table(root / "services.csv", services)
    yield (
        "`init`, 50 staff",
        ms(lambda: sayso("init", root / f"b{next(made)}", "--timezone", "America/Chicago", *files)),
    )
    yield "`translate`, the same", ms(lambda: sayso("translate", root / "b0"))
    known = [person | {"id": number} for number, person in enumerate(people(5_000 * times))]
    file = write_table(root / "people.csv", known)
    yield "`duplicates`, 5,000 people", ms(lambda: sayso("duplicates", file, "--id", "id"), 1)
    yield "`test`, example:salon's scripts", ms(lambda: sayso("test", "example:salon", "--repeat", times), 1)
    yield "`--help`", ms(lambda: sayso("--help"), 9)


def fill_diary(harness, bookings):
    """Spread over the staff and the next five weeks."""
    tenant, dice, desk = harness.tenant, Random(0), Actor("staff", "desk", frozenset({"*"}))
    opens = datetime.now(tenant.settings.zone).replace(hour=9, minute=0, second=0, microsecond=0)
    with harness.database.transaction() as connection:
        diary = open_diary(connection, tenant.business, tenant.catalog, tenant.schema, desk, tenant.now())
        staff = list(tenant.catalog.entities("STAFF"))
        for number in range(bookings):
            start = opens + timedelta(days=dice.randrange(1, 36), minutes=30 * dice.randrange(16))
            slot = Slot(start, {"STAFF": dice.choice(staff)}, start + timedelta(minutes=30))
            diary.adopt(str(number), slot, f"{dice.choice(GIVEN)} {dice.choice(SURNAMES)}", customer=f"c{number}")
    return next(iter(tenant.catalog.entities("STAFF").values())).name


def served(root, times):
    data, versions, week = root / "data", count(1), [datetime.now(UTC).date() + timedelta(days) for days in (7, 13)]
    with closing(Database.open(data)) as database, Harness(root / "b0", database=database) as harness:
        someone = fill_diary(harness, 5_000 * times)
    with Served(data, root / "b0", log=subprocess.DEVNULL) as server:

        def publish():
            version = next(versions)
            events = [
                entity("THING", f"t{n}", name) | {"version": version}
                for n, name in enumerate(SURNAMES[: 1_000 * times])
            ]
            assert post(server, "/v1/businesses/b0/catalog/events", events)[0] < 300

        yield "free times with one person, 5,000 bookings", search(server, f"When is {someone} free next week?")
        yield (
            "free times with anyone, the same",
            search(server, f"Book {SERVICES[0]['fields']['name']} with anyone next week"),
        )
        yield (
            "a week's bookings over the API",
            ms(lambda: server.api("/v1/businesses/b0/bookings?from={}&to={}".format(*week))),
        )
        yield "posting 1,000 catalog events", ms(publish)
        for _ in range(500 * times):
            Chat(server, "b0").send(text=f"When is {someone} free next week?")
        yield "`backup`, those bookings and 500 turns", ms(lambda: sayso("backup", root / "copy", "--data", data), 1)
        yield "`restore`, the same", ms(lambda: sayso("restore", root / "copy", "--data", root / "restored"), 1)
        yield (
            "`erase`, the same",
            ms(lambda: sayso("erase", "--business", "b0", "--customer", "c1", "--yes", "--data", data), 1),
        )


def search(server, text):
    """The turn in which the diary is searched."""
    taken = []
    for chat in (Chat(server, "b0") for _ in range(9)):
        chat.send(text=text)
        while not chat.reply["results"]:
            chat.send(choice=chat.reply["options"][0]["id"])
        assert chat.reply["results"][0]["data"]["entities"], chat.reply
        taken.append(chat.ms[-1])
    return median(taken)


def measure(times):
    with TemporaryDirectory() as root:
        return dict([*commands(Path(root), times), *served(Path(root), times)])


if __name__ == "__main__":
    usual, larger = measure(1), measure(10)
    table(("ms", "usual", "ten times"), *((label, round(usual[label]), round(larger[label])) for label in usual))
