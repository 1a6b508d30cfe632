"""What a turn costs as the catalog and the conversation grow: python -m bench.turns [--staff N]"""

import argparse
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate, product
from pathlib import Path
from random import Random
from statistics import median, quantiles
from subprocess import DEVNULL
from tempfile import TemporaryDirectory

from bench.rig import (
    GIVEN,
    NAMED,
    SCHEMA,
    SURNAMES,
    Chat,
    OwnSystem,
    entity,
    link,
    name_of,
    table,
    usage,
    when,
    write_business,
)
from tests.serving import Served

_SERVICES = "Heart Skin Nerve Child Dental Hearing Allergy Diet Sleep Vision", "Consultation Screening Review Therapy"
SERVICES = [entity("SERVICE", f"v{n}", " ".join(words)) for n, words in enumerate(product(*map(str.split, _SERVICES)))]
WITH_SERVICES = SCHEMA | {
    "dimensions": [*SCHEMA["dimensions"], {"id": "SERVICE", "fields": NAMED}],
    "relationships": [*SCHEMA["relationships"], {"from": "STAFF", "to": "SERVICE", "name": "offers"}],
}


def make_staff(count, dice):
    """Each with two branches and three services. A few surnames are common, and most are rare."""
    surnames = dice.sample(SURNAMES, len(SURNAMES))
    towns = enumerate(dice.sample(SURNAMES, max(count // 100, 2)))
    branches = [entity("LOCATION", f"l{n}", f"{town} Center", city=dice.choice(["Reno", "Salem"])) for n, town in towns]
    popularity = list(accumulate(1 / (rank + 20) for rank in range(len(surnames))))
    return [
        (
            entity("STAFF", f"s{n}", f"Dr. {dice.choice(GIVEN)} {surname}"),
            dice.sample(branches, 2),
            dice.sample(SERVICES, 3),
        )
        for n, surname in enumerate(dice.choices(surnames, cum_weights=popularity, k=count))
    ]


def catalog_of(staff):
    yield from {thing["id"]: thing for _, *linked in staff for things in linked for thing in things}.values()
    for person, branches, services in staff:
        yield person
        yield from (link("works_at", person, branch) for branch in branches)
        yield from (link("offers", person, service) for service in services)


def book(chat, staff, dice, misspelt):
    """Whether it was booked. A slip swaps two letters of the surname."""
    person, branches, services = dice.choice(staff)
    name, slot = name_of(person), f"{person['id']}-9"
    if dice.random() < misspelt:
        at = dice.randrange(name.rindex(" ") + 2, len(name) - 1)
        name = name[:at] + name[at + 1] + name[at] + name[at + 2 :]
    words = {"STAFF": name_of(person), "SLOT": when(9), "name": "Lena Fox"}
    words |= {"STAFF.works_at": name_of(branches[0]), "STAFF.offers": name_of(services[0])}
    wanted = [slot, *(thing["id"] for thing in (person, *branches, *services))]
    summary = chat.reach_summary(f"I want to book an appointment with {name}", wanted, words)
    return bool(
        summary and summary["parameters"]["SLOT"] == slot and chat.send(text="yes") and "succeeded" in chat.statuses()
    )


def crowd(server, staff, customers, seconds, booked):
    def customer(dice):
        chats = []
        while time.monotonic() < began + seconds:
            chats.append(Chat(server, "large"))
            booked[chats[-1].id] += book(chats[-1], staff, dice, misspelt=0.2)
        return chats

    cpu, began = usage(server)[0], time.monotonic()
    with ThreadPoolExecutor(customers) as pool:
        chats = [
            chat for each in pool.map(customer, (Random(len(booked) + n) for n in range(customers))) for chat in each
        ]
    ms, who = [each for chat in chats for each in chat.ms], f"{customers} at once:"
    return {
        f"{who} median turn, ms": median(ms),
        f"{who} 95th percentile, ms": quantiles(ms, n=20)[-1],
        f"{who} median turn that looks up a name, ms": median(chat.ms[0] for chat in chats),
        f"{who} turns a second": len(ms) / (time.monotonic() - began),
        f"{who} server's CPU a turn, ms": 1000 * (usage(server)[0] - cpu) / len(ms),
    }


def long_conversations(server, staff, dice, booked):
    early, late = [], []
    for chat in (Chat(server, "large") for _ in range(5)):
        while len(chat.ms) < 200:
            booked[chat.id] += book(chat, staff, dice, misspelt=0)
        early, late = early + chat.ms[4:24], late + chat.ms[180:200]
    return {"median of turns 5-24, ms": median(early), "median of turns 181-200, ms": median(late)}


def measure(count, seconds):
    dice, system, booked = Random(0), OwnSystem(), Counter()
    staff = make_staff(count, dice)
    with TemporaryDirectory() as root:
        folder = write_business(Path(root, "large"), catalog_of(staff), system.settings, WITH_SERVICES)
        began = time.monotonic()
        with Served(Path(root, "data"), folder, log=DEVNULL) as server:
            figures = {"first start, s": time.monotonic() - began}
            crowd(server, staff, 4, 1, booked)  # to warm up
            figures |= crowd(server, staff, 1, seconds, booked) | crowd(server, staff, 32, seconds, booked)
            figures |= long_conversations(server, staff, dice, booked) | {"most memory, MB": usage(server)[1]}
            server.stop()
            began = time.monotonic()
            server.start()
            figures["restart, s"] = time.monotonic() - began
    assert Counter(customer for customer, _ in system.ledger) == +booked, "the writes are not the confirmed bookings"
    return figures | {"customers who gave up, %": 100 * (1 - len(+booked) / len(booked))}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--staff", type=int, default=100_000)
    parser.add_argument("--seconds", type=float, default=5, help="the length of each timed run")
    given = parser.parse_args()
    small, large = measure(1_000, given.seconds), measure(given.staff, given.seconds)
    table(("staff", "1,000", f"{given.staff:,}"), *((label, small[label], large[label]) for label in small))


if __name__ == "__main__":
    main()
