"""Two replicas take bookings while everything around them fails: python -m bench.soak.run [--bookings N]

It starts its own PostgreSQL and Redis, and exits 1 if the audit finds anything.
"""

import argparse
import signal
import sys
import time
from collections import Counter
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing
from itertools import cycle
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from threading import Event, Lock
from uuid import uuid4

from bench.rig import GIVEN, SCHEMA, SURNAMES, OwnSystem, entity, table, write_business
from bench.services import Postgres, Redis, are_installed
from bench.soak.audit import audit, logged_faults, unfinished
from bench.soak.customers import PHONES, SECRET, Customer, OnWhatsApp
from sayso.storage.database import Database
from tests.serving import Served, eventually

CUSTOMERS, TIMEOUT_S, FAULTY = 32, 1, 0.04
STAFF = [
    entity("STAFF", f"s{number}", f"Dr. {given} {surname}", hours="Mon-Sun 9am-3pm", capacity=1000)
    for number, (given, surname) in enumerate(zip(cycle(GIVEN), SURNAMES[::151]))
]


class Unreliable(OwnSystem):
    """Before or after it writes, it may time out, hang up or answer 500. It also stands in for Meta."""

    def __init__(self, dice):
        super().__init__()
        self._dice, self._keys, self._lock, self.faults = dice, set(), Lock(), Counter()

    def answer(self, path, body, key):
        if path.endswith("/messages"):
            PHONES[body["to"].removeprefix("+")].put(body)
            return 200, {"messages": [{"id": uuid4().hex}]}
        if key is None:
            return super().answer(path, body, key)
        with self._lock:
            fault = self._dice.random() < FAULTY and self._dice.choice(["time-out", "time-out", "hang-up", "500"])
            repeat = body["business"] == "idempotent" and key in self._keys
            if not repeat and (not fault or self._dice.random() < 0.5):
                self._keys.add(key)
                super().answer(path, body, key)
            self.faults.update([f"provider: {fault}"] if fault else [])
        time.sleep(2 * TIMEOUT_S if fault == "time-out" else self._dice.random() / 20)
        return (500, {}) if fault == "500" else None if fault else (200, {"status": "succeeded", "data": {}})


def write_businesses(root, system):
    whatsapp = f'[whatsapp]\nphone_number_id = "1"\ntoken = "t"\nverify_token = "v"\napp_secret = "{SECRET}"\n'
    whatsapp += f'api_url = "{system.url}"'
    by_day = SCHEMA["outcomes"][0] | {"fields": [*SCHEMA["outcomes"][0]["fields"], {"key": "day", "type": "date"}]}
    diary = SCHEMA | {"outcomes": [by_day, SCHEMA["outcomes"][1]]}
    return [
        write_business(
            root / "idempotent", STAFF, f"{system.settings}timeout_s = {TIMEOUT_S}\nidempotent = true\n{whatsapp}"
        ),
        write_business(root / "once", STAFF, f"{system.settings}timeout_s = {TIMEOUT_S}\n{whatsapp}"),
        write_business(root / "diary", STAFF, f'kind = "builtin"\nresources = ["STAFF"]\n{whatsapp}', diary),
    ]


def break_things(replicas, postgres, redis, dice, pause_s, counts, over):
    """Each kind of fault in turn, until the customers are done."""

    def outage(part, *how):
        part.stop(*how)
        time.sleep(dice.uniform(0.2, 2))
        if part is postgres:
            assert {replica.fetch("/readyz")[0] for replica in replicas} == {503}, "ready with no database"
        part.start()

    faults = [
        ("replica killed", lambda: outage(replicas[0])),
        ("Redis killed", lambda: outage(redis)),
        ("PostgreSQL crashed", lambda: outage(postgres, "immediate")),
        ("replica killed", lambda: outage(replicas[1])),
        ("PostgreSQL restarted", lambda: outage(postgres, "fast")),
    ]
    for name, fault in cycle(faults):
        if over.wait(dice.uniform(0.5, 1.5) * pause_s):
            return
        fault()
        counts[name] += 1


def take_bookings(replicas, businesses, enough, dice, over):
    visits = []
    while not over.is_set():
        customer = (OnWhatsApp if dice.random() < 0.15 else Customer)(replicas, dice.choice(businesses), dice)
        try:
            customer.book(dice.choice(STAFF))
        except TimeoutError as error:
            customer.visit.oddities.append(str(error))
        visits.append(customer.visit)
        if customer.visit.confirmed and enough():
            over.set()
    return visits


def soak(bookings, pause_s, minutes, seed):
    """Returns the counts, and the findings. It goes on until every kind of fault has come round."""
    dice, counts, over, confirmed = Random(seed), Counter(), Event(), []

    def enough():
        confirmed.append(None)
        return len(confirmed) >= bookings and counts["PostgreSQL restarted"]

    with ExitStack() as stack:
        root = Path(stack.enter_context(TemporaryDirectory()))
        postgres, redis = stack.enter_context(closing(Postgres())), stack.enter_context(closing(Redis()))
        system, log, replicas = Unreliable(Random(seed)), stack.enter_context((root / "log").open("a")), []
        stack.callback(system.shutdown)
        folders = write_businesses(root, system)
        for _ in range(2):
            shared = {"database_url": postgres.url, "settings": {"SAYSO_REDIS_URL": redis.url}, "log": log}
            replicas.append(Served(root / "data", *folders, **shared))
            stack.callback(replicas[-1].stop)
        with ThreadPoolExecutor(CUSTOMERS + 1) as pool:
            names = [folder.name for folder in folders]
            crowd = [
                pool.submit(take_bookings, replicas, names, enough, Random(dice.random()), over)
                for _ in range(CUSTOMERS)
            ]
            chaos = pool.submit(break_things, replicas, postgres, redis, dice, pause_s, counts, over)
            try:
                wait([*crowd, chaos], 60 * minutes, FIRST_COMPLETED)
            finally:
                over.set()
        chaos.result()
        visits = [visit for each in crowd for visit in each.result()]
        with closing(Database.open(root, postgres.url)) as database, database.reading() as connection:
            eventually(lambda: not unfinished(connection), 90)
            endings, findings = audit(connection, visits, system.ledger)
        findings += sorted(set(logged_faults(root / "log")))
    findings += [f"only {len(confirmed)} bookings were confirmed in time"] * (len(confirmed) < bookings)
    totals = {"conversations": len(visits), "confirmed": len(confirmed), **endings}
    return totals | {
        "messages redelivered": sum(visit.redeliveries for visit in visits)
    } | counts | system.faults, findings


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bookings", type=int, default=10_000)
    parser.add_argument("--pause", type=float, default=6, help="seconds between faults")
    parser.add_argument("--minutes", type=float, default=30, help="the longest it may take")
    parser.add_argument("--seed", type=int, default=0)
    given, began = parser.parse_args(), time.monotonic()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that it stops what it has started
    if not are_installed():
        sys.exit("The soak test needs PostgreSQL's and Redis's programs: apt-get install postgresql redis-server")
    counts, findings = soak(given.bookings, given.pause, given.minutes, given.seed)
    table(*counts.items(), ("seconds", round(time.monotonic() - began)), ("findings", len(findings)))
    sys.exit("\n".join(findings[:50]) or None)


if __name__ == "__main__":
    main()
