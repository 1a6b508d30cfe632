from itertools import product

from sayso.language.learning import NOTHING, Learner, learner
from sayso.language.message import Message

THINGS = ["kayak", "canoe", "paddle", "wetsuit", "helmet", "trailer"]
EXAMPLES = {
    "hand_in": [f"{verb} the {thing}" for verb, thing in product(["hand in", "return", "bring back"], THINGS)],
    "hand_out": [f"{verb} the {thing}" for verb, thing in product(["hand out", "lend", "give Jane Doe"], THINGS)],
    "who_has": [f"{verb} the {thing}?" for verb, thing in product(["who has", "did we lend", "who took"], THINGS)],
}


def best(text):
    message = Message(text)
    beliefs = Learner(EXAMPLES).beliefs(message, message.whole)
    return max(beliefs, key=beliefs.get)


def test_small_words_and_their_order_tell_outcomes_apart():
    said = ["hand in a buoy", "hand out a buoy", "did we lend a buoy", "give okonjo a buoy"]
    assert list(map(best, said)) == ["hand_in", "hand_out", "who_has", "hand_out"]


def test_small_talk_is_none_of_them():
    assert best("how was the weekend") == NOTHING


def test_a_few_examples_are_not_learnt_from():
    assert learner(tuple((id, tuple(said)) for id, said in EXAMPLES.items())) is None
