import asyncio
from dataclasses import replace
from datetime import UTC, datetime

from sayso.business.folder import load_business
from sayso.channels.lines import AT_ONCE, Lines
from sayso.operations.actor import Actor
from sayso.runtime.engine import Engine
from sayso.runtime.harness import Harness
from sayso.storage.outbox import add_outbound
from sayso.storage.tables import outbox
from tests.upkeep.stored import play


def test_a_business_whose_sends_hang_holds_up_no_other(database):
    salon, started = load_business("example:salon"), []
    with database.transaction() as connection:
        for number, business in enumerate(["stuck"] * 3 * AT_ONCE + ["other"]):
            add_outbound(connection, business, "sms", f"+{number}", {"text": "hello"}, Actor("customer", "c"))

    async def hang(claim):
        started.append(claim.business)
        await freed.wait()

    async def run():
        engine = Engine([replace(salon, id=id) for id in ("stuck", "other")], database)
        lines = Lines(engine, outbox, "recipient", hang)
        while await lines.start_due():
            pass
        freed.set()
        await engine.close()

    freed = asyncio.Event()
    asyncio.run(run())
    assert started == ["stuck"] * AT_ONCE + ["other"]


def test_businesses_with_the_same_ids_share_no_conversation_booking_or_time(database):
    salon, now, times = load_business("example:salon"), datetime(2027, 3, 1, 15, tzinfo=UTC), []
    for id in ("one", "other"):
        with Harness(replace(salon, id=id), now=now, database=database) as harness:
            chat = harness.chat(id="lena")
            assert not chat.say("list my bookings", id="m1")["results"][0]["data"].get("entities")
            assert "BOOK" in play(
                chat, "book a haircut with Priya on Thursday at 10", name="Lena Fox", phone="212 555 0142"
            )
            times.append(chat.reply["results"][-1]["data"]["entities"][0]["fields"]["start"])
            assert len([item for item in chat.transcript() if item["text"] == "list my bookings"]) == 1
    assert times[0] == times[1]
