import pytest

from sayso.errors import SaysoError
from sayso.upkeep.retention import DAY_S, prune
from tests.upkeep.stored import contents, holders, play


def test_old_words_go_while_bookings_recent_words_and_whatever_waits_stay(salon, clinic, sayso):
    play(salon.chat(), "book a haircut next week", name="Lena Fox", phone="212 555 0142")
    regular, waiting = salon.chat(), salon.chat()
    regular.say("is there parking, olden")
    waiting.say("can I talk to a person, waiting")
    clinic.chat().say("hello from elsewhere")
    salon.wait(31 * DAY_S)
    regular.say("hello, recent")
    assert "Nothing is that old" in sayso("prune", "--days", 30).output
    with pytest.raises(SaysoError, match='"salon"'):
        sayso("prune", "--days", 30, "--business", "saloon")

    deleted = prune(salon.database, salon.clock.now(), 30, "salon")
    assert deleted["conversations"] == deleted["writes"] == 1
    assert holders(salon.database, "lena fox") == {"bookings.name", "bookings.name_words", "bookings.parameters"}
    said = {row["said"] for row in contents(salon.database)["turns"]}
    assert said == {"hello, recent", "can I talk to a person, waiting", "hello from elsewhere"}
    assert regular.say("book a haircut")["intent"] == "BOOK"
