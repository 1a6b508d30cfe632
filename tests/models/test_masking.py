"""What really arrives at the model's host."""

import re

import pytest

from tests.models.scripted import ALWAYS, STAFF_TOO
from tests.runtime.support import MANAGER

PHONES = """415-555-0134|(415) 555 0134|+1 415.555.0134|415/555/0134|415–555–0134|07700 900123|06.12.34.56.78
555 0134|+44 (0)20 7946 0958|4155550134/4155550135|4155550134x12|ph4155550134
4 1 5 5 5 5 0 1 3 4|４１５５５５０１３４|٠٥٠١٢٣٤٥٦٧
four one five five five five oh one three four|seis uno dos tres cuatro cinco seis siete ocho
4111 1111 1111 1111"""
EMAILS = """lena@example.com|Lena.Fox+hall@mail.example.co.uk|lena @ example.com|lena(at)example.com|lena@example
lena [at] example [dot] com|lena dot fox at example dot com|lena@example,com|lena at gmail
lena arroba example punto es"""
BIRTHS = """2/17/80|17.02.1980|1980-02-17|17021980|170280|17 02 1980|17feb1980|Feb 17, 1980|17th of February 1980
17 feb 80|feb 17 '80|2/17/45|3 Jan 2026|1/3/2027|seventeenth of february nineteen eighty|17 de febrero de 1980
17. Februar 1980|1er août 1980|17 февраля 1980|1980年2月17日"""


def bare(text):
    return re.sub(r"\[[A-Z]+\d+\]", "_", text)


@pytest.mark.parametrize("detail", re.split(r"[|\n]", f"{PHONES}|{EMAILS}|{BIRTHS}"))
def test_a_personal_detail_is_withheld_however_it_is_typed(studio, model, detail):
    studio(ALWAYS).chat().say(f"Details:{detail}; thanks")
    assert bare(model.heard) == "Details:_; thanks"


@pytest.mark.parametrize(
    ("text", "heard"),
    [
        ("my birthday is February 17, book me in", "my birthday is _, book me in"),
        ("nació el 3 de enero", "nació el _"),
        ("I'm Beatriz Haddad, book Ingrid", "I'm _, book Ingrid"),
        ("Hola, soy Beatriz Haddad y quiero una cita", "Hola, soy _ y quiero una cita"),
        ("book me in, my name is will brown", "book me in, my name is _"),
        ("it is on behalf of margaret haddad", "it is on behalf of _"),
        ("it is on behalf of Omar Moreau", "it is on behalf of _"),
        ("HADDAD, Beatriz", "_, _"),
        ("Hire the hall, door code K7. Yes, k7", "Hire the hall, door code _. Yes, _"),
        ("whatsit, the door code is purple monkey. Thanks", "whatsit, the door code _. Thanks"),
        ("mi pasaporte es X1234567", "mi pasaporte es _"),
    ],
)
def test_a_customers_birthday_record_and_private_fields_are_withheld(studio, model, text, heard):
    studio(ALWAYS).chat().say(text)
    assert bare(model.heard) == heard


@pytest.mark.parametrize(
    "text",
    [
        "Book Ingrid Moreau on March 9, 2027 at 9:30",
        "3/9/2027 or 2027-03-11 14:00",
        "el 9 de marzo de 2027 a las 10:30 para 4 personas",
        "Ich möchte einen Termin bei Ingrid",
        "see you @ 5pm, or at 10.30",
        "the brown room will do for a birthday party",
    ],
)
def test_what_a_booking_needs_is_left_as_typed(studio, model, text):
    studio(ALWAYS).chat().say(text)
    assert model.heard == text


@pytest.mark.parametrize(
    "name", ["Beatriz Haddad", "beatriz hadad", "BEATRIZ", "Mrs Haddad's", "brown", "will brown", "Ottoline Quill"]
)
def test_no_name_that_staff_type_gets_through_unless_it_is_public(studio, model, name):
    studio(STAFF_TOO).chat(MANAGER).say(f"{name} wants to see Ingrid Moreau")
    assert re.fullmatch(r"(Mrs )?_ wants to see Ingrid Moreau", bare(model.heard))


def test_what_is_sent_for_a_customer_does_not_depend_on_who_is_on_the_books(studio, model):
    for harness in (studio(ALWAYS), studio(ALWAYS, (("MEMBER", "Zofia Quill"),))):
        harness.chat().say("does zofia quill come here, or Zofia Quill?")
    assert model.requests[0] == model.requests[1]


@pytest.mark.parametrize(
    ("texts", "asked"), [(["Hire the hall for 12 guests"], "code"), (["Join the club", "2/17/80"], "injuries")]
)
def test_the_answer_to_a_confidential_question_is_not_sent_at_all(studio, model, texts, asked):
    chat = studio(ALWAYS).chat()
    assert [chat.say(text) for text in texts][-1]["asking"] == asked
    assert chat.say("purple monkey, más o menos")["model_calls"] == 0


@pytest.mark.parametrize("answer", ["17 de febrero", "February 17", "febrero 17 del 80", "17 2 80"])
def test_the_answer_to_the_question_for_a_birth_date_is_withheld(studio, model, answer):
    chat = studio(ALWAYS).chat()
    assert chat.say("Join the club")["asking"] == "born"
    chat.say(answer)
    assert bare(model.heard) == "_"
