from msgspec.structs import replace

from sayso.catalog.entity import Entity
from sayso.operations.request import Request
from tests.clinic.desk import DOCTOR, MANAGER, MARIA, ROBERT, WALTER, day, fields, only
from tests.providers.bench import at


def test_a_journey_goes_through_its_stages_each_with_a_due_date(desk):
    journey = only(desk.do("journey.start", PATIENT=MARIA, PATHWAY="post-op"))
    assert desk.refusal("journey.start", PATIENT=MARIA, PATHWAY="post-op") == "already_started"
    desk.now = at(6)
    assert fields(desk.do("journey.status", PATIENT=MARIA), "standing") == ["stage 1 of 3, 2 days overdue"]
    steps = [desk.do("journey.advance", JOURNEY=journey)["entities"][0]["fields"] for _ in range(3)]
    expected = [("Stitches out", "2027-03-16"), ("Final review", "2027-04-05"), ("completed", None)]
    assert [(step["stage"], step.get("due")) for step in steps] == expected
    assert desk.refusal("journey.advance", JOURNEY=journey) == "record_closed"


def test_two_people_who_finish_the_same_stage_advance_it_once(desk):
    (seen,) = desk.do("journey.start", PATIENT=MARIA, PATHWAY="post-op")["entities"]
    requests = [desk.request("journey.advance", MANAGER, JOURNEY=seen["id"]) for _ in range(2)]
    answers = desk.at_once([replace(request, entities={"JOURNEY": (Entity(**seen),)}) for request in requests])
    assert sorted(answer.status for answer in answers) == ["conflict", "succeeded"]
    assert fields(desk.do("journey.status"), "stage") == ["Stitches out"]


def test_a_ticket_is_opened_assigned_and_closed_once(desk):
    printer = only(desk.do("ticket.create", subject="Printer"))
    refill = only(desk.do("ticket.create", subject="Refill", PATIENT=MARIA, priority="urgent"))
    desk.do("ticket.assign", TICKET=refill, STAFF=DOCTOR)
    assert fields(desk.do("ticket.list"), "owner") == ["with Dr. Grace Okafor", "unassigned"]
    assert only(desk.do("ticket.list", PATIENT=MARIA)) == refill
    desk.do("ticket.close", TICKET=refill, note="Sent to the pharmacy")
    assert only(desk.do("ticket.list")) == printer
    assert desk.refusal("ticket.assign", TICKET=refill, TEAM="billing") == "record_closed"


def test_with_no_channel_a_message_is_kept_and_reported_as_not_sent(desk):
    assert "not been sent" in desk.do("communication.send", PATIENT=MARIA, message="Running late")["message"]
    assert desk.do("communication.history", PATIENT=MARIA)["table"]["rows"][0][1:] == [
        "“Running late”",
        "morgan",
        "not sent",
    ]
    assert desk.refusal("communication.send", PATIENT=WALTER, message="Hello") == "no_phone"


def test_a_standard_message_says_only_what_is_so(desk):
    assert desk.refusal("communication.send", PATIENT=MARIA, standard="appointment details") == "nothing_booked"
    assert desk.refusal("communication.send", PATIENT=MARIA, standard="balance due") == "nothing_owed"
    desk.visit()
    desk.do("communication.send", PATIENT=MARIA, standard="appointment details")
    assert "Tuesday, March 2, 2027 at 10:00 AM with Dr. Grace Okafor at Hillcrest" in desk.texts(MARIA)[0]


def test_an_intake_form_is_outstanding_until_it_is_answered(desk):
    desk.do("intake.send", PATIENT=MARIA)
    desk.do("intake.send", PATIENT=MARIA)
    assert fields(desk.do("intake.status"), "due") == ["2027-03-08"] and len(desk.texts(MARIA)) == 2
    desk.do("intake.record", PATIENT=MARIA, allergies="latex", medications="none", conditions="asthma")
    assert desk.do("intake.status")["entities"] == []
    assert fields(desk.do("intake.status", PATIENT=MARIA), "allergies") == ["allergies: latex"]


def test_money_is_exact(desk):
    for amount in (0.1, 0.2, 19.99, 999999.99):
        desk.do("billing.invoice", PATIENT=MARIA, amount=amount)
    desk.do("billing.record_payment", PATIENT=MARIA, amount=0.29, method="cash")
    assert desk.do("billing.balance", PATIENT=MARIA)["balance"] == "1000019.99"
    assert desk.refusal("billing.invoice", PATIENT=MARIA, amount=10.005) == "needs_input"


def test_a_refund_is_no_more_than_was_paid_and_comes_off_the_takings(desk):
    desk.do("billing.record_payment", PATIENT=MARIA, amount=30, method="cash")
    assert desk.refusal("billing.refund", PATIENT=MARIA, amount=30.01, method="cash") == "more_than_paid"
    assert desk.do("billing.refund", PATIENT=MARIA, amount=20, method="cash")["balance"] == "-10.00"
    assert desk.do("report.revenue")["collected"] == "10.00"


def test_revenue_counts_its_period_and_nothing_that_was_voided(desk):
    desk.do("billing.invoice", PATIENT=ROBERT, amount=500)
    desk.now = at(2, "23:59")
    desk.do("billing.invoice", PATIENT=MARIA, amount=120)
    desk.do("billing.record_payment", PATIENT=MARIA, amount=150, method="card")
    slip = only(desk.do("billing.record_payment", PATIENT=MARIA, amount=15, method="cash"))
    assert desk.refusal("billing.void", PATIENT=ROBERT, ENTRY=slip) == "entry_gone"
    assert desk.do("billing.void", PATIENT=MARIA, ENTRY=slip)["balance"] == "-30.00"
    report = desk.do("report.revenue", period=day(2))
    assert (report["invoiced"], report["collected"]) == ("120.00", "150.00")
    assert desk.do("billing.balance")["balance"] == "500.00"


def test_the_samples_fill_every_part_of_the_clinic_once(desk):
    request = Request(desk.business.id, "seed_samples", "seed_samples", {}, MANAGER, desk.now, key="samples")
    assert [answer.status for answer in desk.at_once([request, request])] == ["succeeded"] * 2
    lists = ("ticket.list", "journey.status", "intake.status", "waitlist.list")
    assert [len(desk.do(name)["entities"]) for name in lists] == [2, 3, 1, 1]
    assert desk.booked() and desk.do("billing.balance")["balance"] == "175.50"
