"""Times whole turns of example:clinic with many made-up patients, and counts its duplicate warnings."""

import random
import statistics
import sys
from datetime import UTC, date, datetime, timedelta
from importlib.resources import files
from itertools import accumulate
from time import perf_counter

from nicknames import NickNamer

from sayso import Actor, Event
from sayso.runtime.harness import Harness

TRIALS = 200
MANAGER = Actor("staff", "manager", frozenset({"*"}))


def people(count: int) -> list[dict[str, str]]:
    """Some names are far commoner than others, as real ones are."""
    rng, words = random.Random(1), (files("sayso.language") / "words/known.txt").read_text().split()
    surnames = rng.sample([word for word in words if word.isalpha() and len(word) > 4], 15_000)
    given, family = (
        rng.choices(names, cum_weights=list(accumulate(1 / (rank + 10) for rank in range(len(names)))), k=count)
        for names in (sorted(NickNamer().nickname_lookup), surnames)
    )
    return [
        {
            "name": f"{first} {last}".title(),
            "born": str(date(1935, 1, 1) + timedelta(rng.randrange(33_000))),
            "phone": f"+1916{rng.randrange(2_000_000, 10_000_000)}",
        }
        for first, last in zip(given, family, strict=True)
    ]


def register(clinic: Harness, label: str, newcomers: list[dict[str, str]]) -> None:
    times, warned = [], 0
    for person in newcomers:
        chat = clinic.chat(MANAGER)
        for text in ("add a new patient", *person.values()):
            chat.say(text)
        if chat.reply["pending"]:
            began = perf_counter()
            warned += chat.tap("yes")["results"][0]["status"] == "needs_input"
            times.append(1000 * (perf_counter() - began))
    print(
        f"{label}: {warned} of {len(times)} warned; median {statistics.median(times):.0f} ms, first {times[0]:.0f} ms"
    )


def main(count: int) -> None:
    everyone = people(count + 2 * TRIALS)
    known, strangers, phones = everyone[:count], everyone[count:-TRIALS], everyone[-TRIALS:]
    with Harness("example:clinic", now=datetime(2027, 3, 8, 17, tzinfo=UTC)) as clinic:
        clinic.run(clinic.tenant.apply(Event.entity("PATIENT", f"p{at}", one) for at, one in enumerate(known)))
        clinic.restart()
        register(clinic, "new people", strangers)
        slips = [
            one | {"name": one["name"][:-2] + one["name"][-1], "phone": other["phone"]}
            for one, other in zip(known, phones, strict=False)
        ]
        register(clinic, "known people, with a letter missing and a new phone", slips)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000)
