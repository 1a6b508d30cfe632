import asyncio

import pytest

from sayso.errors import Refused
from sayso.operations.request import Answer
from sayso.runtime import desk, forms
from sayso.runtime.engine import Engine
from sayso.runtime.messages import Message
from tests.runtime.support import BOOKING, MANAGER, Crash, Ledger, at_summary, statuses


def settle(studio, item, status):
    studio.run(studio.database.write(desk.settle, studio.tenant, MANAGER, item, status))


def news(chat):
    return [statuses(said["reply"]) for said in chat.transcript() if said["message_id"] is None]


def test_an_unanswered_write_goes_to_a_person_and_is_never_sent_again(studio, ledger):
    ledger.faults.append("made_but_silent")
    chat = at_summary(studio)
    for _ in range(2):
        assert statuses(chat.say("yes")) == ["unknown"] and chat.reply["next_action"] == "wait_for_human"
        studio.restart()
        studio.wait(60)
    assert len(ledger.sent) == 1
    assert [(item.kind, item.conversation) for item in studio.inbox()] == [("unknown_write", chat.id)]


def test_while_a_write_is_unknown_the_same_one_is_not_offered_or_released(studio, ledger):
    ledger.faults.append("lost")
    chat = at_summary(studio)
    elsewhere = at_summary(studio, actor=chat.actor)
    chat.say("yes")
    for reply in (chat.say(BOOKING), elsewhere.say("yes")):
        assert statuses(reply) == ["unknown"] and not reply["pending"]
    assert len(ledger.sent) == 1


@pytest.mark.parametrize(("status", "repeat"), [("succeeded", "already_completed"), ("failed", "failed")])
def test_staff_settle_an_unknown_write_once_and_the_customer_is_told(studio, ledger, status, repeat):
    ledger.faults.append("lost")
    chat = at_summary(studio)
    chat.say("yes")
    (item,) = studio.inbox()
    settle(studio, item, status)
    settle(studio, item, status)
    with pytest.raises(Refused):
        settle(studio, item, "failed" if status == "succeeded" else "succeeded")
    assert news(chat) == [[status]] and not studio.inbox()
    assert statuses(chat.say("yes")) == [repeat]


def test_news_withdraws_an_open_summarys_claim_to_a_typed_yes(studio, ledger):
    ledger.faults.append("lost")
    chat = at_summary(studio)
    chat.say("yes")
    chat.say(BOOKING.replace("9am", "2pm"))
    settle(studio, studio.inbox()[0], "failed")
    assert chat.say("yes")["pending"] and len(ledger.sent) == 1


def test_an_idempotent_write_is_sent_again_unchanged_until_it_is_answered(studio, ledger):
    ledger.idempotent = True
    ledger.faults.extend(["made_but_silent", "refused", "lost"])
    chat = at_summary(studio)
    assert statuses(chat.say("yes")) == ["unknown"]
    for _ in range(3):
        studio.wait(10)
    assert ledger.sent == [ledger.made[0]] * 4
    assert news(chat) == [["succeeded"]] and not studio.inbox()


def test_resends_run_out(studio, ledger):
    ledger.idempotent = True
    ledger.faults.extend(["lost"] * 20)
    chat = at_summary(studio)
    chat.say("yes")
    for _ in range(10):
        studio.wait(10)
    assert len(ledger.sent) == 5 and news(chat) == [["unknown"]] and len(studio.inbox()) == 1


@pytest.mark.parametrize(
    ("idempotent", "down_s", "ending"), [(1, 20, "succeeded"), (0, 20, "unknown"), (1, 9e4, "unknown")]
)
def test_a_write_that_a_crash_cut_short_is_finished_unprompted(studio, ledger, idempotent, down_s, ending):
    ledger.idempotent = bool(idempotent)
    ledger.faults.append("made_then_crash")
    chat = at_summary(studio)
    with pytest.raises(Crash):
        chat.say("yes", id="m-yes")
    studio.restart()
    studio.wait(down_s)
    assert news(chat) == [[ending]] and len(ledger.made) == 1
    assert statuses(chat.say("yes", id="m-yes")) == [ending]


def test_a_yes_redelivered_after_a_crash_never_releases_the_next_write(studio, ledger):
    ledger.idempotent = True
    ledger.faults.append("crash")
    chat = at_summary(studio, f"{BOOKING}. Also request a callback on (415) 555-0134")
    with pytest.raises(Crash):
        chat.say("yes", id="m-yes")
    studio.restart()
    studio.wait(20)
    assert chat.say("hello?")["pending"]["outcome"] == "CALL_BACK"
    assert statuses(chat.say("yes", id="m-yes")) == ["succeeded"]
    assert [request.outcome for request in ledger.made] == ["BOOK"]


def test_a_provider_that_can_look_a_write_up_settles_it(studio):
    class Knowing(Ledger):
        async def look_up(self, request):
            return self.answers.get(request.key)

    ledger = studio.tenant.provider = Knowing()
    ledger.faults.append("made_but_silent")
    chat = at_summary(studio)
    chat.say("yes")
    studio.wait(5)
    assert news(chat) == [["succeeded"]] and not studio.inbox() and len(ledger.sent) == 1


def test_an_answer_that_comes_after_another_replica_gave_up_still_settles_it(studio, ledger):
    other = Engine([studio.business], studio.database, clock=studio.clock, provider=lambda _: ledger)

    async def stall():
        await studio.clock.sleep(60)
        await other.finish_due_writes()
        await other.background.settle()

    ledger.faults.append(stall)
    chat = at_summary(studio)
    assert statuses(chat.say("yes")) == ["succeeded"]
    assert not studio.inbox() and len(ledger.sent) == 1


@pytest.mark.parametrize("ids", [["same"] * 6, list("abcdef")])
def test_yeses_that_reach_replicas_with_no_lock_between_them_write_once(studio, ledger, ids):
    replicas = [Engine([studio.business], studio.database, provider=lambda _: ledger, strict=True) for _ in range(3)]

    async def at_once(ids, text):
        turns = (
            replicas[at % 3].turn("studio", "c", MANAGER, Message(id, text, sent_at=now)) for at, id in enumerate(ids)
        )
        return await asyncio.gather(*turns)

    now = studio.tenant.now()
    first, *copies = studio.run(at_once(["opening"] * 3, BOOKING))
    assert copies == [first, first]
    ledger.faults.append(lambda: asyncio.sleep(0.05))
    replies = studio.run(at_once(ids, "yes"))
    assert len(ledger.sent) == 1
    by_id = {id: statuses(reply) for id, reply in zip(ids, replies, strict=True)}
    assert sorted(by_id.values()) == [["already_completed"]] * (len(by_id) - 1) + [["succeeded"]]
    assert len(studio.chat(MANAGER, id="c").trace()) == 1 + len(by_id)


def test_a_conflict_keeps_the_rest_and_moves_nobody_without_a_new_yes(studio, ledger):
    ledger.faults.append(Answer(status="conflict"))
    reply = at_summary(studio).say("yes")
    assert statuses(reply) == ["conflict"] and reply["entities"]["name"] == "Lena Fox"
    assert reply["options"] and "s1-9-9" not in [option["value"] for option in reply["options"]] and not ledger.made


def test_a_form_sent_twice_writes_once_and_only_with_resolved_ids(studio, ledger):
    def submit(member, form):
        return studio.run(forms.submit(studio.tenant, MANAGER, "END_MEMBERSHIP", {"MEMBER": member}, form)).status

    assert [submit("m1", "f1"), submit("m1", "f1"), submit("nobody", "f2")] == [
        "succeeded",
        "already_completed",
        "failed",
    ]
    ledger.faults.append("lost")
    assert [submit("m2", "f3"), submit("m2", "f4")] == ["unknown", "unknown"]
    assert len(ledger.sent) == 2 and len(studio.inbox()) == 1
