"""One four-turn booking over HTTP, in Sayso and in two agent frameworks: python -m bench.peers.run PEERS_PYTHON

The systems take turns, booking by booking, so that noise falls on all alike. agents.py builds the others.
"""

import argparse
import json
from contextlib import ExitStack
from pathlib import Path
from random import Random
from statistics import mean, median
from subprocess import DEVNULL
from tempfile import TemporaryDirectory

from bench.rig import GIVEN, HOURS, Chat, OwnSystem, entity, link, table, when, write_business
from tests.serving import SAYSO, Served

PEERS, WARM_UP = ("langgraph", "langgraph-exit", "pydantic-ai"), 20
BRANCHES = ("Riverside", "Hillcrest", "Oakwood", "Lakeview")
DOCTORS = [{"id": f"s{n}", "name": f"Dr. {GIVEN[n]} Ahmad", "branch": branch} for n, branch in enumerate(BRANCHES)]
NO_TELEMETRY = dict.fromkeys(("LANGSMITH_TRACING_V2", "LANGCHAIN_TRACING_V2", "FASTAPI_OTEL_AUTO_CONFIGURE"), "false")
NO_TELEMETRY |= dict.fromkeys(("PYDANTIC_AI_NO_VERSION_CHECK", "PYDANTIC_AI_NO_BANNER", "DO_NOT_TRACK"), "1")


def catalog():
    for doctor in DOCTORS:
        pair = entity("STAFF", doctor["id"], doctor["name"]), entity("LOCATION", doctor["branch"], doctor["branch"])
        yield from (*pair, link("works_at", *pair))


def book(server, system, dice):
    doctor, hour, chat = dice.choice(DOCTORS), dice.choice(HOURS), Chat(server, "clinic")
    for text in (
        "I want to book an appointment with Dr. Ahmad",
        doctor["branch"],
        f"{when(hour)}, my name is Lena Fox",
    ):
        chat.send(text=text)
    assert not system.ledger, "written before the yes"
    chat.send(text="yes")
    assert system.ledger == [(chat.id, {"SLOT": f"{doctor['id']}-{hour}", "name": "Lena Fox"})], system.ledger
    system.ledger.clear()
    return chat.ms


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", help="that of an environment with requirements.txt installed")
    parser.add_argument("--bookings", type=int, default=300)
    given, dice, system = parser.parse_args(), Random(0), OwnSystem()
    programs = {name: [given.python, Path(__file__).with_name("agents.py"), name] for name in (*PEERS, "floor")}
    settings = NO_TELEMETRY | {"PROVIDER_URL": system.url, "DOCTORS": json.dumps(DOCTORS)}
    with TemporaryDirectory() as root, ExitStack() as stack:
        folder = write_business(Path(root, "clinic"), catalog(), system.settings)
        servers = {
            name: stack.enter_context(Served(Path(root, name), folder, program=program, settings=settings, log=DEVNULL))
            for name, program in (programs | {"sayso": SAYSO}).items()
        }
        timed = {name: [] for name in servers}
        for _ in range(WARM_UP + given.bookings):
            for name in dice.sample(list(servers), len(servers)):
                timed[name].append(sum(book(servers[name], system, dice)))
    means = {name: mean(ms[WARM_UP:]) for name, ms in timed.items()}
    table(
        ("a whole booking, ms", "mean", "median"),
        *((name, means[name], median(timed[name][WARM_UP:])) for name in means),
    )
    table(("the fastest peer's mean over Sayso's", min(map(means.get, PEERS)) / means["sayso"]))


if __name__ == "__main__":
    main()
