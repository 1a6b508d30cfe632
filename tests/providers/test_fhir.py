import pytest

from sayso.catalog.index import Catalog
from sayso.diary.hours import parse_hours
from sayso.providers.client import Rejected
from sayso.providers.fhir.client import Client
from sayso.providers.fhir.mapping import RELATIONSHIPS, catalog_events
from sayso.providers.port import NoAnswer, TurnedAway
from tests.providers.bench import BOB, DESK, at, booking_outcomes, write_folder
from tests.providers.medplum import Practice
from tests.providers.stub import serving

SCHEMA = {
    "dimensions": [{"id": "STAFF"}, {"id": "LOCATION"}],
    "relationships": RELATIONSHIPS[:1],
    "outcomes": booking_outcomes("STAFF? LOCATION?"),
}


@pytest.fixture
def connect(tmp_path, bench):
    return lambda url, more="": bench(write_folder(tmp_path, f'kind = "fhir"\nurl = "{url}"\n{more}', SCHEMA))


@pytest.fixture
def practice(fhir_server):
    return Practice(fhir_server, at(2, "09:00"))


def test_a_bundle_becomes_entities_and_the_links_of_roles_and_schedules():
    shift = {"daysOfWeek": ["mon", "tue"], "availableStartTime": "09:00:00", "availableEndTime": "12:00:00"}
    role = {
        "practitioner": {"reference": "urn:uuid:p"},
        "location": [{"reference": "https://x.example/Location/l/_history/2"}],
    }
    resources = {
        "p": {
            "resourceType": "Practitioner",
            "name": [{"text": "Jo"}, {"use": "official", "given": ["Joan"], "family": "Li"}],
        },
        "r": {"resourceType": "PractitionerRole", "specialty": [{"text": "Skin"}], "availableTime": [shift], **role},
        "s": {"resourceType": "Schedule", "actor": [{"reference": "urn:uuid:r"}, {"reference": "HealthcareService/h"}]},
        "l": {"resourceType": "Location", "name": "North"},
        "h": {"resourceType": "HealthcareService", "name": "Scan"},
        "o": {"resourceType": "Location", "name": "Old", "status": "inactive"},
    }
    entries = [{"fullUrl": f"urn:uuid:{id}", "resource": resource} for id, resource in resources.items()]
    catalog = Catalog.of(catalog_events([{"resourceType": "Bundle", "entry": entries}]))
    assert catalog.get("STAFF", "p").fields == {"name": "Joan Li", "aliases": ["Jo"], "specialty": "Skin"}
    assert (list(catalog.entities("LOCATION")), sorted(catalog.relation_names())) == (
        ["l"],
        ["offered_at", "provides", "works_at"],
    )
    hours = catalog.relation_fields("works_at", next(catalog.relations("works_at")))["hours"]
    assert [parse_hours(hours).on(at(day).date()) for day in (2, 3)] == [[(540, 720)], []]


@pytest.mark.parametrize(
    ("status", "body", "error"),
    [(502, b"<h1>Bad gateway</h1>", NoAnswer), (200, b"<html>", NoAnswer), (200, [], NoAnswer), (401, {}, TurnedAway)],
)
def test_a_server_that_answers_nonsense_still_lets_the_business_start(connect, status, body, error):
    with serving(lambda *_: (status, body)) as url, pytest.raises(error):
        connect(url).call("list_slots")


def test_the_token_does_not_follow_a_link_to_another_origin(connect):
    reached = []
    with serving(lambda *request: reached.append(request)) as elsewhere:
        page = {"resourceType": "Bundle", "link": [{"relation": "next", "url": elsewhere}]}
        with serving(lambda *_: (200, page)) as url, pytest.raises(NoAnswer, match="foreign_link"):
            connect(url, 'token = "secret"').call("list_bookings")
    assert reached == []


def test_a_server_that_ignores_search_parameters_shows_nobody_anothers_booking(connect):
    theirs = {
        "resourceType": "Appointment",
        "id": "a",
        "status": "booked",
        "start": at(2).isoformat(),
        "participant": [],
    }
    able = {
        "resourceType": "CapabilityStatement",
        "rest": [{"resource": [{"type": "Appointment", "conditionalCreate": True}]}],
    }
    found = {"resourceType": "Bundle", "entry": [{"resource": theirs}]}
    with serving(lambda _, path, *__: (200, able if "metadata" in path else found)) as url:
        b = connect(url)
        assert (b.bookings(), b.bookings(DESK), b.provider.is_idempotent("create_booking")) == ([], ["02T00:00"], True)
        assert b.run(b.provider.look_up(b.request("cancel_booking", BOOKING="a"))) is None


@pytest.mark.slow
def test_the_catalog_follows_the_directory(connect, practice):
    b = connect(practice.url)
    assert (b.catalog.get("STAFF", "kim").name, len(list(b.catalog.relations("works_at")))) == ("Dr Kim", 2)
    assert not b.provider.is_idempotent("create_booking")  # it has no /metadata
    practice.send("DELETE", "Practitioner/lee")
    practice.put("Practitioner", "kim", name=[{"text": "Kim Park"}])
    b.run(b.provider.sync())
    assert [entity.name for entity in b.catalog.entities("STAFF").values()] == ["Kim Park"]


@pytest.mark.slow
def test_free_slots_are_paged_through_and_kept_to_the_choices(connect, practice):
    practice.add_slots("kim", at(4), 230)
    b = connect(practice.url)
    assert b.slots(2, STAFF="lee") == {
        clock: f"lee-02-{clock.replace(':', '')}" for clock in ("09:00", "09:30", "10:00")
    }
    assert len({slot["id"] for slot in b.call("list_slots", STAFF="kim").data["entities"]}) == 233
    assert b.slots(2, STAFF="kim", LOCATION="south") == {}


@pytest.mark.slow
def test_booking_moving_and_cancelling_take_and_free_slots(connect, practice):
    b = connect(practice.url)
    id = b.book(2, "09:00", STAFF="kim")["id"]
    b.book(2, "10:00", BOB, STAFF="kim")
    assert (b.bookings(), b.call("cancel_booking", BOB, BOOKING=id).error_code) == (["02T09:00"], "booking_not_found")
    assert b.call("move_booking", BOOKING=id, SLOT="kim-02-1000").status == "conflict"
    moved = b.call("move_booking", BOOKING=id, SLOT="lee-02-0930").data["entities"][0]["fields"]
    assert (moved["STAFF"], moved["name"], practice.busy()) == ("lee", "Ann Lee", ["kim-02-1000", "lee-02-0930"])
    assert b.call("cancel_booking", BOOKING=id).status == "succeeded"
    assert (b.bookings(), b.bookings(DESK), practice.busy()) == ([], ["02T10:00"], ["kim-02-1000"])


@pytest.mark.slow
def test_racing_for_a_slot_makes_one_appointment(connect, practice):
    b = connect(practice.url)
    answers = b.at_once([b.request("create_booking", SLOT="kim-02-0900") for _ in range(8)])
    assert sorted(answer.status for answer in answers) == ["conflict"] * 7 + ["succeeded"]
    repeats = b.at_once([b.request("create_booking", SLOT="kim-02-0930")] * 4)
    assert ({answer.status for answer in repeats}, len(practice.all("Appointment"))) == ({"succeeded"}, 2)


@pytest.mark.slow
@pytest.mark.parametrize("lost", range(1, 4))
def test_a_move_whose_answer_is_lost_at_any_step_is_finished_by_the_next_send(connect, practice, monkeypatch, lost):
    b, update, done = connect(practice.url), Client.update, []
    request = b.request("move_booking", BOOKING=b.book(2, "09:00", STAFF="kim")["id"], SLOT="kim-02-1000")

    async def lossy(client, resource):
        done.append(await update(client, resource))
        if len(done) == lost:
            raise NoAnswer("connection_lost")
        return done[-1]

    monkeypatch.setattr(Client, "update", lossy)
    with pytest.raises(NoAnswer):
        b.at_once([request])
    assert bool(b.run(b.provider.look_up(request))) == (lost > 1)
    assert (b.at_once([request])[0].status, b.bookings(), practice.busy()) == (
        "succeeded",
        ["02T10:00"],
        ["kim-02-1000"],
    )


@pytest.mark.slow
def test_a_refused_appointment_gives_its_slot_back(connect, practice, monkeypatch):
    async def refuse(*_):
        raise Rejected(422)

    monkeypatch.setattr(Client, "create", refuse)
    assert (connect(practice.url).call("create_booking", SLOT="kim-02-0900").status, practice.busy()) == (
        "conflict",
        [],
    )
