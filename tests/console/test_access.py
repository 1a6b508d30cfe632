from sayso.catalog.events import Event
from sayso.console.app import MODULES
from sayso.console.passes import sign_in_link
from sayso.console.tables import passes
from sayso.storage.users import revoke

SIGN_IN = "/console/sign-in"
HOSTILE = '"><script>alert(1)</script>{{7*7}}'


def take_away(office, name, *scopes):
    with office.harness.database.transaction() as connection:
        revoke(connection, office.harness.business.id, name, scopes)


def test_only_a_staff_token_signs_in_and_it_leads_to_the_page_that_was_wanted(salon):
    visitor = salon.visitor()
    form = visitor.get("/inbox")
    assert form.path == SIGN_IN
    assert [visitor.submit(form, "token", token=wrong).status for wrong in ("", "guess", "operator-key")] == [403] * 3
    token = salon.token("ann", "inbox")
    inbox = visitor.submit(form, "token", {"origin": "https://desk.example"}, token=f" {token}\n")
    assert inbox.path == "/console/inbox"
    cookie = visitor.cookies["sayso_console"]
    assert (cookie["httponly"], cookie["secure"], cookie["samesite"], cookie["path"]) == (True, True, "lax", "/console")
    assert "default-src 'none'" in inbox.headers["content-security-policy"]
    assert inbox.headers["cache-control"] == "no-store"
    assert visitor.submit(form, "token", token=token, next="//elsewhere.example/").path == "/console/assistant"


def test_a_link_signs_in_once_and_fetching_it_does_not_use_it_up(salon):
    token = salon.token("ann", "*")
    with salon.harness.database.transaction() as connection:
        link = sign_in_link(connection, token)
    first, second = salon.visitor(), salon.visitor()
    second.cookies["sayso_console"] = link.partition("=")[2]
    assert second.get("/diary").path == SIGN_IN
    late = second.fetch("GET", link)
    assert first.submit(first.fetch("GET", link), "link").path == "/console/diary"
    assert "has been used" in second.submit(late, "link").text


def test_a_session_ends_on_signing_out_and_with_time(salon):
    ann, bob = salon.staff("ann"), salon.staff("bob")
    kept = ann.cookies["sayso_console"].value
    ann.submit(ann.get("/business"), "Sign out")
    ann.cookies["sayso_console"] = kept
    assert (ann.get("/business").path, bob.get("/business").path) == (SIGN_IN, "/console/business")
    with salon.harness.database.transaction() as connection:
        connection.execute(passes.update().values(expires_at=passes.c.expires_at - 12 * 3600))
    assert bob.get("/business").path == SIGN_IN


def test_a_session_works_on_any_replica_and_a_revocation_takes_effect_at_once(clinic, replica):
    ann = replica.visitor()
    ann.cookies = clinic.staff("ann", "inbox", "audit:read").cookies
    assert ann.get("/inbox").status == 200
    take_away(clinic, "ann", "inbox")
    assert (ann.get("/inbox").status, ann.get("/audit").status) == (403, 200)
    take_away(clinic, "ann")
    clinic.token("ann", "*")
    assert ann.get("/audit").path == SIGN_IN


def test_every_route_needs_a_session_and_its_scope_and_every_form_its_csrf_token(salon):
    stranger, nobody, owner = salon.visitor(), salon.staff("nobody"), salon.staff("owner", "*")
    routes = [(*route.methods, route.path) for module in MODULES for route in module.router.routes]
    guarded = [(method, path) for method, path in routes if path != SIGN_IN and "static" not in path]
    assert len(guarded) > 20
    for method, path in guarded:
        assert stranger.fetch(method, path).path == SIGN_IN
        if path.split("/")[2:3] in (["diary"], ["inbox"], ["insights"], ["traces"], ["audit"]):
            assert "needs the scope" in nobody.fetch(method, path).text
        if method == "POST":
            assert "out of date" in owner.fetch(method, path).text
    page = owner.get("/business")
    assert owner.submit(page, "Sign out", {"sec-fetch-site": "same-site"}).status == 403
    assert owner.submit(nobody.get("/business"), "Sign out").status == 403
    assert salon.visitor().submit(stranger.get("/sign-in"), "token", token=salon.token("ann")).status == 403


def test_what_people_type_stays_text_on_every_page(salon):
    harness, owner = salon.harness, salon.staff("owner", "*")
    harness.run(harness.tenant.apply([Event.entity("STAFF", HOSTILE, {"name": HOSTILE, "hours": "9-5"})]))
    chat = harness.chat(id=HOSTILE)
    chat.say(HOSTILE)
    chat.say(f"I want to talk to a person {HOSTILE}")
    pages = [
        owner.submit(owner.get("/assistant"), "composer", text=HOSTILE),
        owner.get("/inbox/item", id=harness.inbox()[0].id),
        owner.get("/traces/conversation", id=HOSTILE),
        owner.get("/business/catalog", of="STAFF", q="script"),
        *(owner.get(path, of="STAFF", id=HOSTILE) for path in ("/business/entity", "/diary/hours", "/audit")),
        *map(owner.get, ("/inbox", "/traces", "/diary", "/diary/export")),
    ]
    for page in pages:
        assert (page.status, HOSTILE in page.text, "<script>alert" in page.html) == (200, True, False), page.path
    assert "<script>alert" not in salon.visitor().get("/sign-in", next=HOSTILE, link=HOSTILE).html


def test_bad_input_is_explained(salon):
    owner = salon.staff("owner", "*")
    for path, query, status in [
        ("/diary", {"day": "0001-01-01"}, 422),
        ("/diary", {"day": "soon"}, 422),
        ("/diary/booking", {"id": "none"}, 404),
        ("/diary/bookings.csv", {"from": "2031-01-01", "to": "2035-01-01"}, 422),
        ("/inbox/item", {"id": "9" * 30}, 422),
        ("/inbox/item", {"id": "7"}, 404),
        ("/traces", {"q": "\0"}, 422),
        ("/traces/conversation", {"id": "none"}, 404),
        ("/assistant", {"conversation": "sms:+14155550100"}, 404),
    ]:
        page = owner.get(path, **query)
        assert (page.status, 'role="alert"' in page.html) == (status, True), path
    assert owner.submit(owner.get("/assistant"), "composer", text="x" * 70_000).status == 413
