import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sayso.channels.port import pieces, width
from sayso.channels.tables import inbound
from sayso.channels.whatsapp.cards import messages, shortened
from tests.channels.switchboard import WhatsAppUser, day, request, rows, words


def test_long_labels_fit_still_differ_and_each_resolves_to_its_own(board):
    for place, side in enumerate(("North", "South")):
        user = WhatsAppUser(board, f"1415555011{place}")
        offered = rows(user.say(f"Book a visit on {day(5)} at 10am, my name is Lena Fox"))
        (row,) = (row for row in offered if side in row["title"])
        assert len(row["title"]) <= 24 and row["description"].endswith(f"Centre {side}")
        yes, _ = rows(user.tap(row))
        user.tap(yes)
    assert sorted(booking["parameters"]["LOCATION"] for booking in board.bookings()) == ["North", "South"]


def test_the_same_message_twice_takes_one_turn_and_draws_one_reply(board):
    user = WhatsAppUser(board)
    for message in map(user.words, (request(), "yes")):  # the yes is stamped after the summary
        board.meta_posts({"messages": [message]}, {"messages": [message]})
        assert len(board.work()) == 1
        assert user.send(message) is None
    assert len(board.bookings()) == 1


def test_a_late_yes_does_not_confirm_the_summary_that_replaced_its_own(board):
    user, now = WhatsAppUser(board), int(time.time())
    user.say(request(), timestamp=str(now - 30))
    user.say(f"make it {day(6)}", timestamp=str(now - 10))
    assert "Shall I book it?" in words(user.say("yes", timestamp=str(now - 20)))
    assert not board.bookings()


def test_a_yes_written_before_the_summary_went_out_does_not_count_however_late_it_arrives(board):
    user, now = WhatsAppUser(board), int(time.time())
    user.say(request(), timestamp=str(now - 30))
    user.say("yes", timestamp=str(now - 20))
    assert not board.bookings()


def test_a_yes_in_the_same_batch_as_the_request_does_not_count(board):
    user = WhatsAppUser(board)
    board.meta_posts({"messages": [user.words(request()), user.words("yes")]})
    assert len(board.work()) == 2 and not board.bookings()


def test_an_old_button_never_becomes_the_name_and_an_old_yes_writes_nothing(board):
    user = WhatsAppUser(board)
    north, south = rows(user.say(f"Book a visit on {day(5)} at 10am"))[:2]
    assert "name" in words(user.tap(north))
    assert "name" in words(user.tap(south))
    old_yes, _ = rows(user.say("Lena Fox"))
    user.say(f"make it {day(6)}")
    summary = words(user.tap(old_yes))
    assert "out of date" in summary and "Name: Lena Fox" in summary and not board.bookings()


@pytest.mark.parametrize("content", [{"type": "reaction", "reaction": {"emoji": "👍"}}, {"type": "new", "text": 7}])
def test_what_is_neither_text_nor_a_tap_is_answered_and_is_no_yes(board, content):
    (user := WhatsAppUser(board)).say(request())
    assert "only read text" in words(user.send(user.message(**content)))
    assert not board.bookings()


def test_odd_updates_do_not_spoil_a_batch_and_another_number_is_not_ours(board):
    user = WhatsAppUser(board)
    nameless = user.words("hello\0 \ud800", from_user_id="US.1349") | {"from": None}
    elsewhere = {"metadata": {"phone_number_id": "999"}, "messages": [user.words("hello")]}
    assert board.meta_posts({"messages": [7, {}, nameless], "statuses": "?"}, elsewhere) == 200
    (reply,) = board.work()
    assert reply["recipient"] == "US.1349" and "to" not in reply


def test_a_wrong_signature_does_nothing(board):
    assert board.meta_posts({"messages": [WhatsAppUser(board).words("hello")]}, secret="guess") == 403
    assert not board.work()


def test_a_message_claimed_by_a_replica_that_died_is_answered_before_the_next(board):
    user = WhatsAppUser(board)
    board.meta_posts({"messages": [user.words(request())]})
    with board.harness.database.transaction() as connection:
        connection.execute(inbound.update(), {"attempts": 1, "due_at": time.time() + 60})
    assert user.say("actually the name is Mia Fox") is None
    board.hurry(inbound)
    first, second = map(words, board.work())
    assert "Lena Fox" in first and "Mia Fox" in second


def test_a_message_that_always_fails_goes_to_a_person_and_frees_its_line(board, monkeypatch):
    user = WhatsAppUser(board)
    with monkeypatch.context() as patch:
        patch.setattr(board.harness.engine, "turn", None)
        user.say("hello")
        for _ in range(2):
            board.hurry(inbound)
            told = board.work()
    assert "went wrong" in words(told[0])
    assert [item.kind for item in board.harness.inbox()] == ["unanswered"]
    assert "Shall I book it?" in words(user.say(request()))


def test_times_keep_their_hour_in_a_row_title():
    labels = [f"Wednesday, September 22 at {time}" for time in ("9:10 AM", "9:50 AM", "11:40 AM")]
    assert all(title.endswith(label[-7:]) for title, label in zip(shortened(labels, 24), labels, strict=True))


LABELS = st.builds(
    "{}{}".format, st.sampled_from(["", "Dr. Alexandria Featherstonehaugh ", "x" * 80]), st.text(min_size=1)
)


@settings(max_examples=60, deadline=None)
@given(st.text(min_size=1).filter(str.strip), st.integers(1, 900), st.lists(LABELS.filter(str.strip), max_size=10))
def test_any_reply_fits_the_limits_and_loses_no_word(text, times, labels):
    options = [{"id": str(id), "label": label} for id, label in enumerate(labels)]
    sent = messages({"text": (text := f"{text} " * times), "options": options}, "Choose")
    assert "".join("".join(map(words, sent)).split()) == "".join(text.split())
    assert all(0 < width(words(message)) <= (4096 if message["type"] == "text" else 1024) for message in sent)
    if labels:
        longest, offered = 20 if sent[-1]["interactive"]["type"] == "button" else 24, rows(sent[-1])
        assert len({row["title"] for row in offered}) == len(labels)
        assert all(0 < width(row["title"]) <= longest and width(row.get("description", "")) <= 72 for row in offered)


def test_long_text_is_broken_between_words():
    assert pieces("one two three four", 9) == ["one two", "three", "four"]
