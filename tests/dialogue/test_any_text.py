from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

WORDS = """book ferry tickets berth callback renew find Omar Ahmad May Sara dinghy regatta Orcas Northgate Chidi Petrov
from to with not and also anyone her same the first one 2 9am 3/12 tomorrow next week 415-555-0134 a@b.co $5 T12 my name
is called about why what how much ? , . : " skip more back no cancel Dr. é 👍 0 99999999999999999999 - ' for at"""
messages = st.lists(st.sampled_from(WORDS.split()), max_size=9).map(" ".join) | st.text(
    st.characters(exclude_categories=["Cs", "Cc"]), max_size=20
)


@settings(max_examples=120, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(messages | st.integers(0, 9), max_size=6), st.booleans())
def test_any_words_and_taps_get_a_reply_within_the_limits(talk, turns, staff):
    chat = talk(staff=staff)
    for turn in turns:
        options = chat.reply["options"]
        if isinstance(turn, str) or options:
            reply = chat.say(turn) if isinstance(turn, str) else chat.send(choice=options[turn % len(options)]["id"])
            assert reply["text"] and len(reply["options"]) <= 10 and "+14155550111" not in str(reply)
