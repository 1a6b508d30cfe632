"""Bookings out of a running server, and catalog changes into it by Pub/Sub."""

import csv
import io
import json
import time
from base64 import b64encode
from datetime import date, timedelta
from urllib.request import Request, urlopen

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import rsa
from icalendar import Calendar

from sayso import Actor, Slot
from sayso.storage.database import Database
from sayso.storage.users import add_user, revoke
from tests.providers.bench import Bench, at, booking_outcomes, thing, write_folder
from tests.providers.stub import serving
from tests.serving import KEY, Served

SIGNER, IMPOSTOR = (rsa.generate_private_key(65537, 2048) for _ in range(2))
ACCOUNT, AUDIENCE = "push@project.example", "https://sayso.example/push"
DAY = date.today() + timedelta(3)
AWKWARD = '=HYPERLINK("x"), Zoë;\r\nEND:VEVENT'


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    home = tmp_path_factory.mktemp("routes")
    keys = {
        "keys": [jwt.algorithms.RSAAlgorithm.to_jwk(SIGNER.public_key(), as_dict=True) | {"kid": "k", "alg": "RS256"}]
    }
    schema = {
        "dimensions": [{"id": "STAFF"}, {"id": "PERSON", "scopes": ["people"]}],
        "outcomes": booking_outcomes("STAFF"),
    }
    with serving(lambda *_: (200, keys)) as keys_url:
        settings = f'kind = "builtin"\n[pubsub]\nkeys_url = "{keys_url}"\n'
        settings += f'audience = "{AUDIENCE}"\nservice_account = "{ACCOUNT}"'
        folder = write_folder(home, settings, schema, [thing("STAFF", "kim"), thing("STAFF", "lee")])
        bench = Bench(folder, Database.open(home / "data"))
        with bench.diary(Actor("staff", "desk", frozenset("*"))) as diary:
            late = at(1, "23:30").replace(DAY.year, DAY.month, DAY.day)
            diary.adopt(
                "1", Slot(late, {"STAFF": "kim"}), AWKWARD, customer="ann", parameters={"phone": "+14155550100"}
            )
            secret = diary.adopt(
                "2", Slot(late + timedelta(hours=1), {"STAFF": "lee"}), "Maria", subject=("PERSON", "m")
            )
            diary.cancel(secret.booking.id)
        server = Served(home / "data", folder)
        server.base, server.bench = f"/v1/businesses/{folder.name}", bench
        yield server
        server.stop()
        bench.close()
        bench.database.close()


def user(served, name, *scopes):
    with served.bench.database.transaction() as connection:
        return add_user(connection, served.bench.business.id, name, scopes)


def get(served, path, token=KEY):
    return served.fetch(served.base + path, headers={"Authorization": f"Bearer {token}"})


def test_bookings_are_listed_by_the_businesss_days_with_their_history(served):
    [first] = served.api(f"{served.base}/bookings?from={DAY}&to={DAY}")["items"]
    [second] = served.api(f"{served.base}/bookings?from={DAY + timedelta(1)}")["items"]
    assert (first["start"][:16], first["customer"], second["status"]) == (f"{DAY}T23:30", "ann", "cancelled")
    history = served.api(f"{served.base}/bookings/{second['id']}/history")["items"]
    assert [(change["action"], change["actor"]["id"]) for change in history] == [
        ("imported", "desk"),
        ("cancelled", "desk"),
    ]


@pytest.mark.parametrize(
    "query", ["from=soon", "from=9999-12-31", "from=2027-03-02&to=2027-03-01", "from=2027-01-01&to=2029-01-01"]
)
def test_a_bad_range_is_refused(served, query):
    assert get(served, f"/bookings?{query}")[0] == 422


def test_reading_needs_the_scope_and_shows_no_record_beyond_it(served):
    nobody, reader = user(served, "nobody"), user(served, "reader", "bookings:read")
    for path in (f"/bookings{kind}?from={DAY + timedelta(1)}" for kind in ("", ".csv")):
        assert [get(served, path, token)[0] for token in ("wrong", nobody, reader)] == [401, 403, 200]
        assert [b"Maria" in get(served, path, token)[2] for token in (reader, KEY)] == [False, True]


def test_text_stays_text_in_a_spreadsheet(served):
    [row] = csv.DictReader(io.StringIO(get(served, f"/bookings.csv?from={DAY}")[2].decode("utf-8-sig"), newline=""))
    assert (row["name"], row["phone"], row["staff"], row["start"]) == ("'" + AWKWARD, "'+14155550100", "Kim", "23:30")


def test_a_feed_works_by_its_link_until_it_is_replaced_withdrawn_or_its_owner_loses_the_scope(served):
    token = user(served, "kim", "bookings:read")
    old, link = (served.api(f"{served.base}/bookings/feed", {"STAFF": "kim"}, token)["path"] for _ in range(2))
    [event] = Calendar.from_ical(served.fetch(link)[2]).events
    assert event["summary"] == AWKWARD.replace("\r", "") + ", Kim" and event.duration == timedelta(minutes=30)
    everything = served.api(f"{served.base}/bookings/feed", {})["path"]
    assert [event["status"] for event in Calendar.from_ical(served.fetch(everything)[2]).events] == [
        "CONFIRMED",
        "CANCELLED",
    ]
    with served.bench.database.transaction() as connection:
        revoke(connection, served.bench.business.id, "kim", ["bookings:read"])
    urlopen(
        Request(f"{served.url}{served.base}/bookings/feed", None, {"Authorization": f"Bearer {KEY}"}, method="DELETE")
    ).close()
    assert [served.fetch(path)[0] for path in (old, link, everything)] == [404] * 3


def test_a_revoked_users_feed_does_not_come_back_with_their_name(served):
    link = served.api(f"{served.base}/bookings/feed", {}, user(served, "sam", "bookings:read"))["path"]
    served.sayso("user", "revoke", "sam", "--business", served.bench.business.id)
    user(served, "sam", "bookings:read")
    assert served.fetch(link)[0] == 404


def signed(key=SIGNER, **changes):
    claims = {"iss": "https://accounts.google.com", "aud": AUDIENCE, "exp": time.time() + 600}
    return jwt.encode(claims | {"email": ACCOUNT, "email_verified": True} | changes, key, "RS256", {"kid": "k"})


def push(served, token, id, data):
    body = json.dumps({"message": {"messageId": id, "data": data}, "subscription": "s"}).encode()
    status = served.fetch(f"{served.base}/catalog/pubsub", body, {"Authorization": f"Bearer {token}"})[0]
    served.bench.publish()
    return status


def encoded(data):
    return b64encode(json.dumps(data).encode()).decode()


def test_only_a_token_signed_for_this_subscription_changes_the_catalog(served):
    data = encoded(thing("STAFF", "new").wire())
    wrong = [{"key": IMPOSTOR}, {"aud": "x"}, {"iss": "x"}, {"exp": 1}, {"email": "x"}, {"email_verified": False}]
    assert {push(served, token, "1", data) for token in ("", "junk", *(signed(**change) for change in wrong))} == {401}
    assert served.bench.catalog.get("STAFF", "new") is None
    assert (push(served, signed(), "1", data), served.bench.catalog.get("STAFF", "new").name) == (200, "New")


def test_what_can_never_be_applied_is_acknowledged_and_kept_once(served):
    half_good = encoded([thing("STAFF", "half").wire(), {"op": "upsert", "tipe": "STAFF"}])
    tie = encoded(thing("STAFF", "kim", hours="9-1").wire())
    for id, data in [*enumerate(["", "not base64!", encoded("é")[:-4], half_good, tie])] * 2:
        assert push(served, KEY, f"bad{id}", data) == 200
    items = served.api(f"{served.base}/inbox")["items"]
    assert [item["kind"] for item in items] == ["bad_event"] * 5 and served.bench.catalog.get("STAFF", "half") is None
    assert 'did you mean "type"' in items[3]["summary"] and items[3]["detail"]["data"] == half_good
