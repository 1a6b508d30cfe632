"""One server with many small businesses: python -m bench.tenants [--businesses N] [--database-url URL]

Each is example:salon with SMS, notices and round-the-clock reminders. One more has a system that never answers.
"""

import argparse
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median, quantiles
from subprocess import DEVNULL
from tempfile import TemporaryDirectory
from threading import Event

from bench.rig import Chat, OwnSystem, entity, post, table, usage, write_business
from sayso.business.folder import EXAMPLES
from tests.serving import Served

IDLE_S = 20
CHANNELS = """
[sms]
account_sid = "AC1"
auth_token = "t"
number = "+14155550100"
public_url = "https://sayso.example"
api_url = "{url}"
[reminders]
earliest = 00:00:00
latest = 23:59:00
[inbox]
text = ["+14155550101"]
"""


class Stuck(OwnSystem):
    freed = Event()

    def answer(self, path, body, key):
        self.freed.wait(60)


def visit(server, business):
    chat = Chat(server, business)
    assert chat.send(text="Can I get a haircut with Priya next week?")["intent"] == "BOOK"
    return chat.ms[0]


def beside(server, names, label, noise, copies):
    """Other businesses' turns, for as long as one business keeps the server busy."""
    with ThreadPoolExecutor(copies) as pool:
        busy, ms = [pool.submit(noise) for _ in range(copies)], []
        while not all(each.done() for each in busy):
            ms.append(visit(server, names[len(ms) % len(names)]))
        [each.result() for each in busy]
    return [(f"{label}: median, ms", median(ms)), (f"{label}: worst, ms", max(ms))]


def measure(root, count, url):
    system, names = Stuck(), [f"salon{number}" for number in range(count)]
    for name in names:
        shutil.copytree(EXAMPLES / "salon", root / name, ignore=shutil.ignore_patterns("tests"))
        with (root / name / "business.toml").open("a") as settings:
            settings.write(CHANNELS.format(url=system.url))
    stuck = write_business(root / "stuck", [entity("STAFF", "s", "Dr. Ashby")], f"{system.settings}timeout_s = 3")
    began = time.monotonic()
    with Served(root / "data", *(root / name for name in names), stuck, database_url=url, log=DEVNULL) as server:
        yield "first start, s", time.monotonic() - began
        server.stop()
        began = time.monotonic()
        server.start()
        yield "restart, s", time.monotonic() - began
        cpu, memory = usage(server)
        yield "memory at start, MB", memory
        time.sleep(IDLE_S)
        yield "idle CPU, % of a core", 100 * (usage(server)[0] - cpu) / IDLE_S
        for label in ("a business's first turn", "a later turn"):
            ms = [visit(server, name) for name in names]
            yield from [
                (f"{label}: median, ms", median(ms)),
                (f"{label}: 99th percentile, ms", quantiles(ms, n=100)[-1]),
            ]
        yield "memory once all have spoken, MB", usage(server)[1]
        yield from beside(
            server, names, "beside 200 stuck calls", lambda: Chat(server, "stuck").send(text="book Dr. Ashby"), 200
        )
        events = [entity("STAFF", f"s{number}", f"Dr. Number {number}") for number in range(50_000)]
        path = "/v1/businesses/stuck/catalog/events"
        yield from beside(server, names, "beside a post of 50,000 events", lambda: post(server, path, events), 1)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--businesses", type=int, default=1_000)
    parser.add_argument("--database-url", help="an empty PostgreSQL database")
    given = parser.parse_args()
    with TemporaryDirectory() as root:
        for row in measure(Path(root), given.businesses, given.database_url):
            table(row)


if __name__ == "__main__":
    main()
