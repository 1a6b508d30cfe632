from pathlib import Path

import pytest

from sayso.language.consent import Consent, judge


def replies(text):
    return [reply.strip() for line in text.strip().splitlines() for reply in line.split("|")]


YESES = replies("""
    YES | y | yeah ok | okey, sounds lovely | 👍🏽 | ✅ thanks 🙂 | yes :) | That’s spot on, cheers
    Everything looks fine to me | You've got it right this time | Sure thing, lock it in
    Lovely. Please go ahead and book it. | That should work nicely for us | yes, I do, thanks | Absolutely corrcet
    I agree with that | ok no problem | Let's do it!
""")

NOT_YESES = replies("""
    ok, how much is it? | right, where is it? | yes, what was the date? | yes, when is it for? | better | can't wait
    good-bye | fine-dude | no objections
    it work? | the time is fine | that is actually not right | what you said | ok I need a minute
    oh ok | right I see | ok I need to | ok I want to confirm | it's okay thanks | yes, is there a table outside?
    yes, will it be with Sam? | yes, can they come to my house? | ok, does he do colour I need colour
    is that right | is it ok | that would be great if | that would have been great | I'm good | ok I'm good thanks
    we're fine | fine, thanks anyway | it was good | thank you | please | you sure | are you sure | good morning
    right now | all right? | please correct | ok please correct that | correct it | correct please | yeah right
    Yeah, right! | oh great | ok... | yes and | yes? | yes?! | 👍? | 👍👎 | yes 🤔 | ok :( | ~yes~ | "yes" | yes no
    no yes | no, problem | no problem | no changes | why not | not sure | sure not | absolutely not
    yes I would confirm | ok I will confirm | I'll book it | I would book it | it could work | that might be fine
    I guess so | I think that's right | hopefully correct | mostly correct | good to know | good question
    sounds expensive | too good | perfect timing would be 4 | great, cancel | ok stop | ok bye | ok one sec
    ok later | yes 2 | please confirm the details | please confirm what the price is | please confirm, where is it?
    just confirm, is it far? | I'd like to confirm, how much is it? | exactly where is it | correct which address
    do I confirm | should I go ahead | can you book it? | book it? | book | book a table | yes book another
    yes, twice | yes for both | what I want | ok what | it is | I do | that's all | that's better
    yes, that was better | the other one is fine | Friday is fine | Sam is fine | yes, is that correct
    ok, is there anything sooner? | yes, can you make it earlier? | yes, is it too late to change?
    Yes. Can I have the window seat? | yes, can I get Sam? | yes, give me the big room
    yes, do you have a terrace table? | yes, do the deluxe | yes, do it with Sam | yes, when I get paid
    sure, where possible | ok, which is wrong | yes, what a joke | ok, what about Sam? | yes, what if I'm ill?
    ok, who are you? | ok, what is this? | right, what day is that? | ok, is that with Sam?
    yes, what's the address and put it under Jo | yes, what's the address? Use my work card.
    yes, what's the price? Wait. | yes, is it open on Sunday? | yes, does it cost $20?
    yes, is it upstairs or downstairs? | yes, can my son come? | yes, can I bring Jo? | ok, how do I cancel?
    yes, tell me the price first | yes, tell me if it is cheap and then book | ok, who is available?
    yes if it has wifi | yes, as long as it's quiet | yes, what's the address? 👎 | yes, does it have to be there?
    sí | yes\x00
""")

NOES = replies("""
    No. | nah, thanks | 👎🏿 | do not book that | Definitely not! | Sorry, that's not quite right
    it won't work for me | oh no
""")


@pytest.mark.parametrize("text", YESES)
def test_plain_agreement_is_a_yes(text):
    assert judge(text) == Consent("yes")


@pytest.mark.parametrize("text", [*NOT_YESES, "", " ", "...", "🙂", "yes " * 500])
def test_anything_less_is_not_a_yes(text):
    assert judge(text).answer != "yes"


@pytest.mark.parametrize("text", NOES)
def test_a_plain_refusal_is_a_no(text):
    assert judge(text) == Consent("no")


@pytest.mark.parametrize(
    "text", ["No, at four", "no, with Sam", "not Monday", "no problem", "no?", "no idea", "thanks"]
)
def test_a_no_that_says_more_is_left_to_be_read(text):
    assert judge(text) == Consent(None)


@pytest.mark.parametrize(
    ("yes", "question"),
    [
        ("Yes, and ", "what is the address?"),
        ("Spot on. ", "Could you send me their phone number and the street address?"),
        ("yes ", "where do I park"),
        ("Lovely, thanks! ", "Do you know if they have wifi? How long does it last?"),
    ],
)
def test_a_question_after_a_yes_is_handed_back_as_typed(yes, question):
    assert judge(yes + question) == Consent("yes", question)


def test_an_action_agrees_only_to_its_own_kind_of_summary():
    assert judge("yes, book it", doing="reserve").answer == "yes"
    assert judge("yes cancel it", doing="cancel").answer == "yes"
    assert judge("Yes, cancel my booking", doing="cancel").answer == "yes"
    assert judge("yes cancel it", doing="book").answer is None
    for text in ("book it", "confirm my appointment", "cancel", "ok, cancel that"):
        assert judge(text, doing="cancel").answer is None


def test_a_business_adds_whole_replies_in_any_language():
    yes, no = frozenset({"Sí, por favor", "はい"}), frozenset({"nein danke"})
    assert [judge(text, yes, no).answer for text in ("si por favor!", "はい", "Nein, danke")] == ["yes", "yes", "no"]
    assert [judge(text, yes, no).answer for text in ("¿sí por favor?", "sí por favor, mañana", "")] == [None] * 3


@pytest.mark.parametrize(
    "text",
    [
        "yes please confirm with me",
        "sure, and one for my friend",
        "yes, book it again",
        "yes it would have been great",
        "that is correct for now",
        "my friend said yes to it",
        "yes I will confirm",
        "yes I need that to be right",
        "fine thanks, how are you",
    ],
)
def test_harmless_words_that_add_up_to_something_else_are_not_a_yes(text):
    assert judge(text).answer != "yes"


@pytest.mark.parametrize("text", ["yes it is correct all", "yes you go ahead", "yes I am agree", "perfect, so glad"])
def test_an_outright_yes_survives_loose_grammar(text):
    assert judge(text).answer == "yes"


def test_no_condition_delay_or_second_thought_passes_for_a_yes():
    lines = Path(__file__).with_name("near_yeses.tsv").read_text(encoding="utf-8").splitlines()[1:]
    cases = [line.split("\t") for line in lines]
    assert len(cases) > 600
    assert [(doing, text) for doing, text in cases if judge(text, doing=doing).answer == "yes"] == []


@pytest.mark.parametrize(
    "text",
    replies("""
        Nothing to change, please put it through | I've checked it and everything is accurate | You have my go-ahead
        Yes, my husband will be thrilled | I see, that looks right | 100% correct | Yes, please make me a booking
    """),
)
def test_a_yes_may_be_put_at_length(text):
    assert judge(text) == Consent("yes")


@pytest.mark.parametrize("text", ["yes thats fien", "that lokks good", "yesplease", "Gerat, go ahead", "it isperfect"])
def test_one_slip_is_mended(text):
    assert judge(text) == Consent("yes")


@pytest.mark.parametrize("text", ["thats nto right", "yes it is finn", "yes its fibe", "yes greta", "yes it is wors"])
def test_a_slip_that_may_be_a_name_a_number_or_a_complaint_is_not(text):
    assert judge(text).answer != "yes"


def test_words_that_can_be_cut_in_countless_ways_are_still_judged():
    assert judge("yes, " + "all " * 90 + "good not") == Consent(None)
