import json
import time

import pytest
from sqlalchemy import Text, inspect

from sayso.catalog.events import Event
from sayso.channels.answering import receive
from sayso.channels.port import Arrival
from sayso.channels.tables import parts
from sayso.console.passes import start_session
from sayso.errors import SaysoError
from sayso.storage.tables import Compressed, metadata, outbox, writes
from sayso.storage.users import add_user
from sayso.upkeep.inventory import TABLES, WORDS
from sayso.upkeep.marks import pattern_of, searchable
from tests.channels.switchboard import Switchboard
from tests.upkeep.stored import MANAGER, contents, holders, play

NUMBER = "+19165550863"
IVAN = r"\biv(á|\\u00e1)n|bondarchuk|555\W?0863|1990-05-14|14 may 1990|orchard|itchy"
AS_IVAN = {"name": "Iván Bondarchuk", "born": "14 May 1990", "phone": "(916) 555-0863"}
# Ids, states and the like: no words of anyone's, beyond the ids that erasure replaces.
NOT_WORDS = """business id channel actor_kind actor_id concerns conversation message_id author released_by outcome
fingerprint phase write kind taken_by closed_by topic status reference choices customer subject_type subject_id booking
action source awaiting names"""


def by_sms(harness, number, *lines, **answers):
    chat = harness.chat(id=f"sms:{number}", channel="sms")
    with harness.database.transaction() as connection:
        arrival = Arrival("sms", number, f"SM{time.time()}", time.time(), text=lines[0])
        receive(connection, harness.business.id, [arrival], time.time())
    say = chat.say
    chat.say = lambda text: chat.tap("yes") if chat.reply["pending"] else say(text)
    done = play(chat, *lines, **answers)
    with harness.database.transaction() as connection:
        sent = connection.scalar(outbox.select().order_by(outbox.c.id.desc()))
        connection.execute(parts.insert(), {"message": sent, "number": 0, "remote_id": f"wamid{number}"})
    return done


def live_as_a_patient(clinic):
    desk = clinic.chat(MANAGER)
    done = play(desk, "add a new patient", **AS_IVAN)
    for line in [
        "update Ivan Bondarchuk's address to 12 Orchard Lane",
        "link 916 555 0863 to Ivan Bondarchuk",
        "book Ivan Bondarchuk with Dr. Okafor next week",
        "invoice Ivan Bondarchuk $40 for itchy scalp",
        'text Ivan Bondarchuk "Your itchy scalp cream is here"',
        "open a ticket for Ivan Bondarchuk: itchy scalp",
        "find Tom Becker",
    ]:
        done += play(desk, line, description="itchy scalp", message="Your itchy scalp cream is here", subject="itchy")
    lines = "I'd like to see Dr. Chen next week", "I'm still itchy, can I talk to a person"
    done += by_sms(clinic, NUMBER, *lines, **AS_IVAN)
    assert {"patient.register", "patient.update", "appointment.book", "billing.invoice", "self.book"} <= set(done)
    return desk


def test_nothing_of_an_erased_patient_is_left_in_any_column_of_any_table(clinic, sayso, tmp_path):
    desk = live_as_a_patient(clinic)
    by_sms(clinic, "+19165550101", "I'd like to see Dr. Chen next week", name="Maria Lopez", born="3/12/1984")
    places, marias = holders(clinic.database, IVAN), holders(clinic.database, "maria lopez|5550101")
    tables = {place.partition(".")[0] for place in places}
    assert tables >= {table.name for table in WORDS} - {"records"} | {"catalog", "outbox_parts"}
    assert tables >= {"x_records", "x_ledger", "x_messages", "x_links"} and "turns.reply" in places

    printed = sayso("erase", "--business", "clinic", "--record", "PATIENT:P1019", "--yes").output
    assert "to be cancelled" in printed and "left out" not in printed
    assert holders(clinic.database, IVAN) == set()
    assert not any(b"Bondarchuk" in file.read_bytes() for file in tmp_path.glob("data/*"))
    assert holders(clinic.database, "maria lopez|5550101") == marias
    assert any("Tom Becker" in item["text"] for item in desk.transcript())
    with clinic.database.transaction() as connection:
        cookie = "sayso_console=" + start_session(connection, add_user(connection, "clinic", "auditor", ["*"]), "")
    board = Switchboard(clinic, None)
    for page in (f"traces/conversation?id={desk.id}", "traces", "audit", "inbox", "insights", "diary?mode=week"):
        status, shown = board.call(f"/console/{page}", cookie=cookie)
        assert status == 200 and b"Bondarchuk" not in shown

    clinic.wait()
    assert clinic.tenant.catalog.get("PATIENT", "P1019") is None
    for line in ("list tickets", "who owes us money", "list appointments next week"):
        assert all(result["status"] == "succeeded" for result in desk.say(line)["results"])


def test_a_record_from_the_catalog_file_does_not_come_back(clinic, sayso):
    sayso("erase", "--business", "clinic", "--record", "PATIENT:maria-lopez", "--yes")
    clinic.restart()
    clinic.run(clinic.tenant.apply([*clinic.business.catalog_events(), Event.entity("PATIENT", "maria-lopez", {}, 99)]))
    assert clinic.tenant.catalog.get("PATIENT", "maria-lopez") is None
    assert holders(clinic.database, "maria lopez|5550101|alder court") == set()


def test_namesakes_and_those_who_share_the_phone_lose_nothing(clinic, sayso):
    desk = clinic.chat(MANAGER)
    for who in ("P1002", "P1003", "Linh Nguyen", "Minh Nguyen"):
        assert "appointment.book" in play(desk, f"book {who} with Dr. Okafor next week")
    by_sms(clinic, "+19165550104", "I'd like to see Dr. Chen next week", name="Linh Nguyen", born="5/19/1982")
    printed = sayso("erase", "--business", "clinic", "--record", "PATIENT:james-carter-1958", "--yes").output
    assert "--record PATIENT:james-carter-1991" in printed
    sayso("erase", "--business", "clinic", "--record", "PATIENT:minh-nguyen", "--yes")
    assert holders(clinic.database, "1958-07-21|birch street|minh nguyen") == set()
    stored = contents(clinic.database)
    booked = sorted(row["name"] for row in stored["bookings"] if row["status"] == "booked")
    assert booked == ["James Carter", "Linh Nguyen", "Linh Nguyen"]
    assert any(row["said"] == "5/19/1982" for row in stored["turns"])
    assert any("P1003" in (row["said"] or "") for row in stored["turns"])


def test_a_customer_is_erased_by_number_from_every_channel_and_from_one_business_only(salon, clinic, sayso):
    as_lena = {"name": "Lena Fox", "phone": "212 555 0742"}
    assert "BOOK" in by_sms(salon, "+12125550742", "book a haircut next week", **as_lena)
    assert "BOOK" in play(salon.chat(id="web:1"), "book a beard trim next week", **as_lena)
    assert "WEDDING_QUOTE" in play(salon.chat(id="web:2"), "a wedding quote please", event_date="June 5", **as_lena)
    assert "BOOK" in play(salon.chat(id="web:3"), "book a blow dry next week", name="Lena Fox", phone="212 555 0199")
    clinic.chat(id="sms:+12125550742", channel="sms").say("hello")
    printed = sayso("erase", "--business", "salon", "--customer", "+1 212 555 0742", input="y\n").output
    assert "--customer web:3" in printed
    stored = contents(salon.database)
    assert {row.get("business") for rows in stored.values() for row in rows if "0742" in str(row.get("actor_id"))} == {
        "clinic"
    }
    sayso("erase", "--business", "clinic", "--customer", "sms:+12125550742", "--yes")
    assert holders(salon.database, r"555\W?0742") == set()
    assert [row["customer"] for row in stored["bookings"] if row["status"] == "booked"] == ["web:3"]
    sayso("erase", "--business", "salon", "--customer", "web:3", "--yes")
    assert holders(salon.database, r"\blena|fox") == set()


def test_nothing_is_erased_without_a_yes_or_while_a_write_is_open_or_for_a_wrong_name(salon, sayso):
    play(salon.chat(id="lena"), "book a haircut next week", name="Lena Fox", phone="212 555 0742")
    with salon.database.transaction() as connection:
        connection.execute(writes.update(), {"phase": "unknown"})
    before = contents(salon.database)
    assert sayso("erase", "--business", "salon", "--customer", "lena", input="n\n").exit_code == 1
    for who, cause in [
        (["--customer", "lena"], "Settle it"),
        (["--customer", "nobody"], "Nothing is stored"),
        (["--record", "STAFF:priya-nair"], "with scopes"),
        (["--booking", "XXXXXX"], "no booking"),
        ([], "Say who"),
    ]:
        with pytest.raises(SaysoError, match=cause):
            sayso("erase", "--business", "salon", *who, "--yes")
    assert contents(salon.database) == before


def test_an_export_has_all_that_is_theirs_and_nothing_of_anyone_else(clinic, sayso):
    desk = live_as_a_patient(clinic)
    play(desk, "book Maria Lopez with Dr. Okafor next week", "list appointments next week", "who owes us money")
    printed = sayso("export", "--business", "clinic", "--record", "PATIENT:P1019").stdout
    exported = json.loads(printed)
    assert exported["catalog"][0]["fields"]["address"] == "12 Orchard Lane"
    assert len(exported["bookings"]) == 2 and exported["ledger (provider)"][0]["minor_units"] == 4000
    assert any("still itchy" in (turn["said"] or "") for turn in exported["turns"]) and exported["audit"]
    assert "maria" not in printed.lower() and "Becker" not in printed


def test_every_table_and_every_column_of_text_is_accounted_for(database):
    """When this fails, add the table or column to sayso.upkeep.inventory, and see that erasure deals with it."""
    with database.reading() as connection:
        assert set(inspect(connection).get_table_names()) == {"alembic_version", *(table.name for table in TABLES)}
    assert {table for table in metadata.tables.values() if "actor_id" in table.c} == set(WORDS)
    for table, words in WORDS.items():
        assert {column.name for column in table.c if isinstance(column.type, Text | Compressed)} <= {
            *words,
            *NOT_WORDS.split(),
        }


@pytest.mark.parametrize(
    ("mark", "found", "not_found"),
    [
        ("+19165550863", ["(916) 555-0863", "sms:+19165550863", "tel.916.555.0863"], ["0.9165550863", "a9165550863f"]),
        ("+447700900123", ["ring 07700 900123", "07700900123", "+44 7700 900123"], ["77009001234"]),
        ("Zoë O'Brien", ["ZOE OBRIEN", json.dumps("Hi\nZoë O’Brien")], ["Zoe O'Briens", "Chloezoe OBrien"]),
        ("a.b@example.com", ["mail A.B@example.com."], ["aa.b@example.com"]),
    ],
)
def test_a_name_or_number_is_found_however_it_was_typed(mark, found, not_found):
    assert [text for text in found + not_found if pattern_of([mark]).search(searchable(text))] == found
