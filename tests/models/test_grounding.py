import pytest

from tests.models.scripted import ALWAYS, OBSCURE, STAFF_TOO, said
from tests.runtime.support import BOOKING, MANAGER, at_summary, statuses

SPANISH = """
[language]
yes = ["sí", "sí, por favor"]
no = ["mejor no"]
[templates]
ask_name = "¿A nombre de quién?"
ask_day = "¿Qué día le viene bien?"
ask_time = "Estas horas están libres. ¿Cuál prefiere?"
summary_book = "Esto es lo que tengo:\\n{rows}\\n¿Lo reservo?"
receipt_succeeded_book = "Reservado: {details}."
not_written = "De acuerdo, no he hecho nada."
"""


def given(chat):
    commands = chat.trace()[-1]["reading"]["commands"]
    return {command["key"]: command["words"] for command in commands if command["command"] == "Give"}


@pytest.mark.parametrize(
    ("text", "start", "command", "taken"),
    [
        ("The big room for 25", "HIRE", said("give", "guests", "40", "40"), None),
        ("The big room for 25", "HIRE", said("give", "guests", "2", "2"), None),
        ("The big room at 10:30", "HIRE", said("give", "guests", "30", "30"), None),
        ("The big room for 25", "HIRE", said("give", "guests", "25", "40"), "25"),
        ("La sala para 2 personas", "HIRE", said("give", "guests", "2 personas", "14 people"), "2 personas"),
        ("Necesitamos la sala para once", "HIRE", said("give", "guests", "once", "eleven"), "eleven"),
        ("大厅，三个人", "HIRE", said("give", "guests", "三个人", "three people"), "three people"),
        ("Pencil in xanthe", "BOOK", said("give", "name", "xan", "xan"), None),
        ("Pencil in xanthe", "BOOK", said("give", "name", "Xanthe", "Anna"), "xanthe"),
        ("Pencil me in for zofia", "BOOK", said("give", "STAFF", "zofia", "Kwame Tanaka"), "zofia"),
        ("Pencil me in for Friday", "BOOK", said("give", "SLOT", "Friday", "Monday"), "Friday"),
        ("Cita el 9 de marzo", "BOOK", said("give", "SLOT", "9 de marzo", "March 21"), "9 de marzo"),
        ("Rendez-vous demain 15h", "BOOK", said("give", "SLOT", "demain 15h", "tomorrow 3pm"), "tomorrow 3pm"),
        ("Llamadme al 415/555/0134", "CALL_BACK", said("give", "phone", "[NUMBER1]"), "415/555/0134"),
        ("Llamadme al 415/555/0134", "CALL_BACK", said("give", "phone", "NUMBER1"), "415/555/0134"),
        ("Llamadme al 415/555/0134", "HIRE", said("give", "guests", "1", "1"), None),
    ],
)
def test_a_value_is_what_the_person_said_or_its_translation(studio, model, text, start, command, taken):
    model.will_read(said("start", start, text[:2] if " " not in text else text.split()[0]), command)
    chat = studio(ALWAYS).chat()
    chat.say(text)
    assert chat.trace()[-1]["reading"]["commands"][0]["outcome"] == start
    value = given(chat).get(command["name"])
    assert value == taken if taken else value != command["quote"]


@pytest.mark.parametrize(
    "command",
    [
        said("start", "HIRE"),
        said("start", "END_OF_THE_WORLD", "Book"),
        said("start", "BOOK", "Book"),
        said("restart", quote="start again"),
        said("person"),
        said("greet", quote="Book"),
        said("pick", "0", "9am"),
        said("give", "colour", "9am"),
    ],
)
def test_an_idle_or_partial_answer_loses_nothing_that_was_read_without_it(studio, model, command):
    model.will_read(command)
    assert "Lena Fox" in at_summary(studio(ALWAYS)).reply["text"]


def test_whom_the_person_ruled_out_stays_ruled_out(studio, model):
    model.will_read(said("start", "BOOK", "Book"))
    chat = studio(ALWAYS).chat()
    chat.say("Book March 9 at 9am but not with Ingrid, my name is Lena Fox")
    assert "Kwame" in chat.reply["text"]


def test_a_private_value_goes_to_its_own_field_and_no_other(studio, model, ledger):
    model.will_read(said("start", "HIRE", "Hire"), said("give", "occasion", "[PRIVATE1]"))
    at_summary(studio(ALWAYS), "Hire the hall for 12 guests. The door code is K7").say("yes")
    assert ledger.made[0].parameters == {"guests": 12, "code": "K7"}


def test_when_it_is_unsure_the_person_is_asked(studio, model):
    model.will_read(said("maybe", "HIRE", "that thing"), said("maybe", "JOIN", "that thing"))
    reply = studio().chat().say(OBSCURE)
    assert "hire the hall or join the club?" in reply["text"]


def test_a_high_bar_for_the_embedded_reading_does_not_refuse_the_models(studio, model):
    model.will_read(said("start", "HIRE", "that thing"))
    assert studio("[language]\nmin_confidence = 0.95").chat().say(OBSCURE)["asking"] == "guests"


@pytest.mark.parametrize("reads", ["", ALWAYS])
def test_a_whole_booking_in_spanish(studio, model, ledger, reads):
    chat = studio(reads + SPANISH).chat()
    model.will_read(said("start", "BOOK", "pedir una cita"), said("give", "STAFF", "Ingrid", "Ingrid"))
    assert chat.say("Hola, quiero pedir una cita con Ingrid")["text"].startswith(("¿Qué día", "Estas horas"))
    model.will_read(said("give", "SLOT", "el 9 de marzo a las dos de la tarde", "March 9 at 2pm"))
    assert chat.say("Pues el 9 de marzo a las dos de la tarde")["text"].endswith("¿A nombre de quién?")
    model.will_read(said("give", "name", "[NAME1]", "[NAME1]"))
    assert chat.say("Me llamo Lucía Gómez")["text"].endswith("¿Lo reservo?")
    assert chat.say("Mejor no")["text"].startswith("De acuerdo")
    model.will_read(said("give", "SLOT", "a las nueve", "at 9"))
    assert chat.say("Prefiero a las nueve")["text"].endswith("¿Lo reservo?")
    assert not ledger.sent
    assert chat.say("¡Sí, por favor!")["text"].startswith("Reservado")
    assert [write.parameters for write in ledger.made] == [{"SLOT": "s1-9-9", "name": "Lucía Gómez"}]
    assert len(model.requests) == 4


@pytest.mark.parametrize(("kind", "item"), [("urgent", "urgent"), ("person", "handoff")])
def test_it_may_raise_an_alarm_or_ask_for_a_person_and_then_no_booking_begins(studio, model, kind, item):
    model.will_read(said("start", "BOOK", "cita"), said(kind, quote="que venga alguien"))
    harness = studio()
    chat = harness.chat()
    reply = chat.say("Tengo cita y huele a gas, que venga alguien")
    assert (reply["next_action"], reply["results"]) == ("wait_for_human", [])
    assert "?" not in reply["text"]
    assert ("Leave the building" in reply["text"]) == (kind == "urgent")
    assert [one.kind for one in harness.inbox() if one.conversation == chat.id] == [item]


def test_staff_who_speak_of_an_emergency_are_not_handed_over(studio, model):
    model.will_read(said("urgent", quote="emergency"))
    assert studio(STAFF_TOO).chat(MANAGER).say("Book an emergency visit")["next_action"] != "wait_for_human"


@pytest.mark.parametrize(
    "command", [said("pick", "1", "Vale"), said("give", "confirm", "Vale", "yes"), said("question", "", "Vale", "yes")]
)
def test_it_never_consents(studio, model, ledger, command):
    chat = at_summary(studio(), BOOKING)
    model.will_read(command)
    assert (chat.say("Vale, adelante")["model_calls"], statuses(chat.reply), ledger.sent) == (1, [], [])
