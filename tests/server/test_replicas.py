"""Two real servers on one database, with customers and a system that do the awkward thing."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import date, timedelta

import pytest

from tests.providers import stub
from tests.runtime.support import BOOKING, NOW, slots, statuses, write_business
from tests.serving import Served, copy_example, eventually

pytestmark = pytest.mark.slow


class Tardy:
    """Stores each write at once, and answers only when the test is over."""

    def __init__(self):
        self.keys, self.over = [], threading.Event()

    def __call__(self, method, path, headers, body):
        if path == "/list_slots":
            return 200, {"status": "succeeded", "data": {"entities": slots("s1")}}
        self.keys.append(headers["Idempotency-Key"])
        self.over.wait(120)
        return 200, {"status": "succeeded"}


def say(server, business, conversation, id, text, **more):
    path = f"/v1/businesses/{business}/conversations/{conversation}/messages"
    return server.api(path, {"id": id, "text": text, **more})


@pytest.mark.parametrize("killed", [False, True])
def test_a_slow_write_is_sent_once_whichever_replica_gets_a_second_yes(tmp_path, database_url, killed):
    system, sent_at = Tardy(), NOW.isoformat()
    with stub.serving(system) as url:
        settings = write_business(tmp_path / "studio", url) / "business.toml"
        settings.write_text(settings.read_text().replace("timeout_s = 10", "timeout_s = 3"))
        one, other = (Served(tmp_path / "data", settings.parent, database_url=database_url) for _ in range(2))
        with one, other, ThreadPoolExecutor() as threads:
            try:
                say(one, "studio", "c", "m1", BOOKING, sent_at=sent_at)
                first = threads.submit(say, one, "studio", "c", "m2", "yes", sent_at=sent_at)
                eventually(lambda: system.keys)
                if killed:
                    one.stop()
                    one.start()
                replies = [say(other, "studio", "c", "m3", "yes", sent_at=sent_at)]
                items = eventually(lambda: other.api("/v1/businesses/studio/inbox")["items"])
                with suppress(OSError):
                    replies.append(first.result())
                replies.append(say(one, "studio", "c", "m4", "yes", sent_at=sent_at))
            finally:
                system.over.set()
    assert len(system.keys) == 1 and [item["kind"] for item in items] == ["unknown_write"]
    assert [statuses(reply) for reply in replies] == [["unknown"]] * (2 if killed else 3)
    assert replies[-1]["next_action"] == "wait_for_human" and "can't yet say" in replies[-1]["text"]


def test_of_ten_who_agree_to_the_last_time_at_once_one_gets_it_and_nobody_is_moved(tmp_path, database_url):
    salon = copy_example("salon", tmp_path)
    soon = (date.today() + timedelta(days) for days in range(3, 20))
    day = next(day for day in soon if day.weekday() == 2 and f"{day:%m-%d}" not in ("12-25", "01-01", "07-04"))
    names = [f"{given} Okoro" for given in ["Ada", "Ben", "Cleo", "Dev", "Esme", "Finn", "Gita", "Hugo", "Iris", "Jon"]]
    replicas = [Served(tmp_path / "data", salon, database_url=database_url) for _ in range(2)]
    with replicas[0], replicas[1], ThreadPoolExecutor(len(names)) as threads:
        for n, name in enumerate(names):
            request = f"haircut with Priya on {day:%B} {day.day} at 10am, my name is {name}, 212 555 014{n}"
            assert say(replicas[n % 2], "salon", n, "m1", request)["pending"]
        replies = list(threads.map(lambda n: say(replicas[n % 2], "salon", n, "m2", "yes"), range(len(names))))
        booked = replicas[0].api(f"/v1/businesses/salon/bookings?from={day}&to={day + timedelta(40)}")["items"]
    assert sorted(statuses(reply) for reply in replies) == [["conflict"]] * 9 + [["succeeded"]] and len(booked) == 1
    for name, reply in zip(names, replies, strict=True):
        if statuses(reply) == ["conflict"]:
            assert (reply["entities"]["name"], reply["entities"]["STAFF"]) == (name, "priya-nair")
            assert reply["options"] and not reply["pending"]
