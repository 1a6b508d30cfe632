from sayso.operations.actor import Actor
from sayso.storage.inbox import open_items
from tests.clinic.desk import AS_MARIA, DOCTOR, MANAGER, MARIA, MARIAS_PHONE, ROBERT, WALTER, day, fields, only
from tests.providers.bench import at

STRANGER = Actor("customer", "sms:+19165550199")


def inbox(desk):
    with desk.database.reading() as connection:
        return [item.kind for item in open_items(connection, desk.business.id)]


def test_booking_moving_and_cancelling_take_and_free_the_time(desk):
    booking = desk.visit()
    assert "10:00" not in desk.free(2) and desk.booked(PATIENT=MARIA) == ["02T10:00"]
    desk.do("appointment.reschedule", BOOKING=booking, SLOT=desk.free(3)["14:00"])
    assert "10:00" in desk.free(2) and desk.booked(STAFF=DOCTOR, when=day(3)) == ["03T14:00"]
    assert desk.refusal("appointment.cancel", BOOKING=booking, PATIENT=ROBERT) == "booking_changed"
    desk.do("appointment.cancel", BOOKING=booking, PATIENT=MARIA)
    assert "14:00" in desk.free(3) and desk.booked() == []


def test_one_of_two_at_the_same_moment_gets_the_time(desk):
    slot = desk.free(2)["10:00"]
    answers = desk.at_once([desk.request("appointment.book", MANAGER, PATIENT=id, SLOT=slot) for id in (MARIA, ROBERT)])
    assert sorted(answer.status for answer in answers) == ["conflict", "succeeded"]


def test_check_in_is_for_the_day_and_a_no_show_for_after_the_time(desk):
    came, missed = desk.visit(), desk.visit(ROBERT, clock="11:00")
    assert desk.refusal("appointment.check_in", BOOKING=came) == "not_today"
    desk.now = at(2, "10:05")
    desk.do("appointment.check_in", BOOKING=came)
    assert desk.refusal("appointment.no_show", BOOKING=came) == "already_arrived"
    assert desk.refusal("appointment.no_show", BOOKING=missed) == "not_yet"
    desk.now = at(2, "11:20")
    desk.do("appointment.no_show", BOOKING=missed)
    assert fields(desk.do("appointment.list"), "status") == ["arrived", "no-show"]
    report = desk.do("report.no_shows", period=day(2))
    assert (report["no_shows"], report["appointments"]) == (1, 2) and "Robert Kim" in report["table"]["rows"][0][0]


def test_cancelling_a_whole_list_tells_each_patient_and_names_who_has_no_phone(desk):
    bookings = [desk.visit(), desk.visit(WALTER, clock="11:00")]
    desk.visit(ROBERT, doctor="daniel-chen")
    data = desk.do("appointment.cancel_all", STAFF=DOCTOR, BOOKING=bookings)
    assert "Walter Finch" in data["message"] and "cancel" in desk.texts(MARIA)[0]
    assert desk.do("report.appointments")["table"]["rows"] == [
        ["Dr. Daniel Chen", 1, 0, 0, 0],
        ["Dr. Grace Okafor", 0, 0, 0, 2],
    ]


def test_a_blocked_day_has_no_times_and_counts_as_no_appointment(desk):
    desk.do("appointment.block", STAFF=DOCTOR, date="2027-03-02")
    assert not desk.free(2) and desk.free(3) and not desk.booked()
    desk.do("appointment.unblock", STAFF=DOCTOR, date="2027-03-02")
    assert desk.free(2) and desk.do("report.appointments")["table"]["rows"] == []


def test_the_waitlist_is_offered_a_freed_time_and_ends_with_a_booking(desk):
    booking = desk.visit()
    desk.do("waitlist.add", PATIENT=WALTER, STAFF="daniel-chen")
    desk.do("waitlist.add", PATIENT=ROBERT, when=day(2))
    assert desk.refusal("waitlist.add", PATIENT=ROBERT, when=day(2)) == "already_waiting"
    assert "Robert Kim" in desk.do("appointment.cancel", BOOKING=booking)["message"]
    desk.visit(ROBERT)
    desk.do("waitlist.remove", WAITING=only(desk.do("waitlist.list")))
    assert desk.do("waitlist.list")["entities"] == []


def test_receptions_booking_is_reached_only_from_a_linked_phone(desk):
    booking, later = desk.visit(), desk.free(3)["14:00"]

    def assert_out_of_reach(actor):
        assert desk.do("self.list", actor, **AS_MARIA) == desk.do("self.list", actor, name="No One", born="1950-01-01")
        assert desk.refusal("self.cancel", actor, BOOKING=booking) == "booking_not_found"
        assert desk.refusal("self.reschedule", actor, BOOKING=booking, SLOT=later) == "booking_not_found"
        assert desk.refusal("self.availability", actor, STAFF=DOCTOR, BOOKING=booking) == "booking_not_found"

    assert_out_of_reach(MARIAS_PHONE)  # being the number on the record is not enough
    desk.do("patient.link", PATIENT=MARIA, phone="+19165550101")
    assert_out_of_reach(STRANGER)
    assert_out_of_reach(Actor("customer", "web:+19165550101"))
    assert only(desk.do("self.list", MARIAS_PHONE, **AS_MARIA)) == booking
    desk.do("self.reschedule", MARIAS_PHONE, BOOKING=booking, SLOT=later)
    assert desk.booked() == ["03T14:00"]
    desk.do("patient.unlink", PATIENT=MARIA)
    assert_out_of_reach(MARIAS_PHONE)


def test_a_booking_is_answered_alike_whether_or_not_a_record_matches(desk):
    desk.do("patient.link", PATIENT=MARIA, phone="+19165550101")
    times, shapes = desk.free(2), []
    speakers = [(MARIAS_PHONE, AS_MARIA), (STRANGER, AS_MARIA), (STRANGER, {"name": "No One", "born": "1950-01-01"})]
    for (actor, who), slot in zip(speakers, times.values(), strict=False):
        data = desk.do("self.book", actor, STAFF=DOCTOR, SLOT=slot, **who)
        shapes.append((sorted(data), sorted(data["entities"][0]["fields"])))
    assert shapes[0] == shapes[1] == shapes[2]
    assert desk.booked(PATIENT=MARIA) == ["02T09:00"] and inbox(desk) == ["unmatched_booking"] * 2


def test_matching_a_held_booking_gives_its_sender_nothing_more(desk):
    desk.visit(number=3)
    booking = only(desk.do("self.book", STRANGER, STAFF=DOCTOR, SLOT=desk.free(2)["09:00"], **AS_MARIA))
    desk.do("appointment.match", HELD=only(desk.do("appointment.unmatched")), PATIENT=MARIA)
    assert desk.booked(PATIENT=MARIA) == ["02T09:00", "03T10:00"] and inbox(desk) == []
    assert only(desk.do("self.list", STRANGER, **AS_MARIA)) == booking


def test_intake_answers_from_an_unlinked_phone_never_reach_the_record(desk):
    answers = {"allergies": "latex", "medications": "none", "conditions": "none"}
    unlinked = desk.do("self.intake", MARIAS_PHONE, **AS_MARIA, **answers)
    assert desk.do("intake.status", PATIENT=MARIA)["entities"] == [] and inbox(desk) == ["unmatched_intake"]
    desk.do("patient.link", PATIENT=MARIA, phone="+19165550101")
    assert desk.do("self.intake", MARIAS_PHONE, **AS_MARIA, **answers) == unlinked
    assert fields(desk.do("intake.status", PATIENT=MARIA), "stage") == ["completed"]
