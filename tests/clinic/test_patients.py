from tests.clinic.desk import AS_MARIA, MANAGER, MARIA, MARIAS_PHONE, ROBERT, fields, only

NEWCOMER = {"name": "Ivan Petrenko", "born": "1990-05-14", "phone": "+19165550177"}
KEEP, DROP = "katherine-walsh", "kathrine-walsh"


def test_search_gives_the_one_record(desk):
    assert fields(desk.do("patient.search", PATIENT=MARIA), "born") == ["1984-03-12"]


def test_registering_gives_a_record_number_that_nobody_has(desk):
    data = desk.do("patient.register", **NEWCOMER)
    assert data["reference"] == "P1019"
    assert desk.catalog.get("PATIENT", only(data)).fields == NEWCOMER | {"record": "P1019"}


def test_a_likely_duplicate_is_registered_only_as_a_different_person(desk):
    again = {"name": "Marie Lopes", "born": "1984-03-12", "phone": "+19165550177"}
    warned = desk.call("patient.register", MANAGER, **again)
    assert warned.data["missing"] == ["different_person"] and "P1001" in warned.data["message"]
    assert desk.refusal("patient.register", **again, different_person=False) == "already_registered"
    assert only(desk.do("patient.register", **again, different_person=True)) != MARIA


def test_a_relative_and_a_namesake_are_not_duplicates(desk):
    desk.do("patient.register", name="Bao Nguyen", born="2024-06-02", phone="+19165550104")
    desk.do("patient.register", name="Maria Lopez", born="2003-11-27", phone="+19165550178")
    assert desk.do("patient.find_duplicates")["pairs"] == [[KEEP, DROP]]


def test_duplicates_of_one_patient_leave_out_her_twin(desk):
    assert desk.do("patient.find_duplicates", PATIENT=DROP)["pairs"] == [[DROP, KEEP]]
    assert desk.do("patient.find_duplicates", PATIENT="emma-fischer")["pairs"] == []


def test_a_phone_that_is_replaced_loses_its_link_and_its_bookings(desk):
    booking = desk.visit()
    desk.do("patient.link", PATIENT=MARIA, phone="+19165550101")
    desk.do("patient.update", PATIENT=MARIA, phone="+19165550190")
    assert desk.catalog.get("PATIENT", MARIA).fields["phone"] == "+19165550190"
    assert desk.do("self.list", MARIAS_PHONE, **AS_MARIA)["entities"] == []
    assert desk.refusal("self.cancel", MARIAS_PHONE, BOOKING=booking) == "booking_not_found"


def holdings(desk, id):
    lists = ("appointment.list", "ticket.list", "journey.status", "billing.balance", "waitlist.list")
    return (
        [desk.do(name, PATIENT=id)["entities"] for name in lists],
        desk.texts(id),
        desk.do("patient.search", PATIENT=id),
    )


def test_a_merge_moves_everything_and_undoing_it_puts_everything_back(desk):
    desk.visit(DROP)
    desk.do("patient.update", PATIENT=DROP, email="kw@example.com")
    desk.do("patient.link", PATIENT=DROP, phone="+19165550105")
    desk.do("ticket.create", PATIENT=DROP, subject="Refill")
    desk.do("journey.start", PATIENT=DROP, PATHWAY="diabetes")
    desk.do("waitlist.add", PATIENT=DROP)
    desk.do("communication.send", PATIENT=DROP, message="Hello")
    desk.do("billing.invoice", PATIENT=DROP, amount=40)
    desk.do("billing.invoice", PATIENT=KEEP, amount=2)
    before = holdings(desk, KEEP), holdings(desk, DROP)

    desk.do("patient.merge", keep=KEEP, duplicate=DROP)
    lists, texts, record = holdings(desk, KEEP)
    assert desk.catalog.get("PATIENT", DROP) is None
    assert (list(map(len, lists)), len(texts)) == ([1, 1, 1, 2, 1], 1)
    assert (fields(record, "email"), record["linked"]) == (["kw@example.com"], ["+19165550105"])

    merge = only(desk.do("patient.merges"))
    desk.do("patient.unmerge", MERGE=merge)
    assert (holdings(desk, KEEP), holdings(desk, DROP)) == before
    assert desk.refusal("patient.unmerge", MERGE=merge) == "record_closed"


def test_merges_are_undone_latest_first(desk):
    first = desk.do("patient.merge", keep=KEEP, duplicate=DROP)["reference"]
    second = desk.do("patient.merge", keep=ROBERT, duplicate=KEEP)["reference"]
    assert desk.refusal("patient.unmerge", MERGE=first) == "merged_again"
    desk.do("patient.unmerge", MERGE=second)
    desk.do("patient.unmerge", MERGE=first)
    assert [desk.catalog.get("PATIENT", id).spellings for id in (ROBERT, KEEP)] == [["Robert Kim"], ["Katherine Walsh"]]


def test_a_record_is_not_merged_with_itself_nor_written_to_once_merged(desk):
    assert desk.refusal("patient.merge", keep=KEEP, duplicate=KEEP) == "same_record"
    desk.do("patient.merge", keep=KEEP, duplicate=DROP)
    assert desk.refusal("billing.invoice", PATIENT=DROP, amount=5) == "patient_gone"
