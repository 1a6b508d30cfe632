import json
import re

import pytest
from sqlalchemy import select

from sayso.dialogue.acts import Option, Portrait, Proposal, Receipt, Say
from sayso.dialogue.events import Move
from sayso.errors import Refused
from sayso.operations.actor import Actor
from sayso.operations.result import Result
from sayso.runtime import records
from sayso.runtime.harness import Harness
from sayso.runtime.review import review
from sayso.storage import users
from sayso.storage.tables import audit, concerning, turns, writes
from tests.runtime.support import MANAGER, NOW, at_summary, statuses, write_business

CANCEL = "Cancel the membership of Beatriz Haddad"


def change(studio, action, *scopes):
    with studio.database.transaction() as connection:
        action(connection, "studio", "ada", scopes)
        return users.find_user(connection, "studio", "ada")


@pytest.mark.parametrize("scope", ["members:read", "members:write"])
def test_a_scope_lost_before_the_yes_denies_it_and_getting_it_back_releases_nothing(studio, ledger, scope):
    chat = at_summary(studio, CANCEL, actor=change(studio, users.add_user, "*"))
    button = chat.option("yes")
    change(studio, users.revoke, scope)
    assert statuses(chat.say("yes")) == ["denied"]
    change(studio, users.add_user, scope)
    chat.say("yes")
    chat.send(choice=button)
    assert not ledger.sent


def test_whoever_loses_sight_of_a_dimension_finds_it_in_no_reply_or_trace(studio, ledger):
    ledger.data = {"entities": [{"type": "MEMBER", "id": "m1", "fields": {"name": "Beatriz Haddad"}}]}
    chat = studio.chat(change(studio, users.add_user, "members:read", "members:write"))
    chat.say(CANCEL, id="first")
    button = chat.option("yes")
    chat.send(choice=button)
    chat.say("Cancel the membership of Omar Petrov")
    chat.actor = change(studio, users.revoke, "members:read")
    with pytest.raises(Refused):
        chat.say(CANCEL, id="first")
    seen = [chat.say("what?"), chat.say("yes"), chat.send(choice=button), chat.trace(), chat.transcript()]
    assert not [secret for secret in ("Beatriz", '"m1"', '[ "]1975', '[ "]1991') if re.search(secret, json.dumps(seen))]


def test_a_customer_sees_no_private_field_or_hidden_entity_in_a_result(studio, ledger):
    member = {"type": "MEMBER", "id": "m1", "fields": {"name": "Beatriz Haddad"}}
    staff = {"type": "STAFF", "id": "s1", "fields": {"name": "Ingrid", "mobile": "+14155550111", "MEMBER": "m1"}}
    ledger.data = {"entities": [member, staff], "extra": {"mobile": "+14155550111", "who": [member], "room": 4}}
    assert at_summary(studio).say("yes")["results"][0]["data"] == {
        "entities": [{"type": "STAFF", "id": "s1", "fields": {"name": "Ingrid"}}],
        "extra": {"who": [], "room": 4},
    }


def test_a_customer_gets_their_reply_again_although_the_write_touched_a_record_hidden_from_them(studio, ledger):
    ledger.data = {"entities": [{"type": "BOOKING", "id": "b1", "fields": {"MEMBER": "m1"}}]}
    chat = at_summary(studio)
    receipt = chat.say("yes", id="yes")
    assert chat.say("yes", id="yes") == chat.transcript()[-1]["reply"] == receipt
    assert '"m1"' not in json.dumps(receipt)


@pytest.mark.parametrize("step", ["Say", "Hand over"])
def test_a_name_that_a_procedure_quotes_is_kept_from_colleagues_who_may_not_see_it(tmp_path, step):
    folder = write_business(tmp_path / "studio")
    (folder / "procedures").mkdir()
    steps = f'1. Ask for the member\n2. {step} "{{member}} is in arrears"'
    (folder / "procedures/chase.md").write_text(f"# Chase a debt\n{steps}")
    colleague = Actor("staff", "bo", frozenset({"inbox", "traces:read"}))
    with Harness(folder, now=NOW) as studio:
        chat = studio.chat(MANAGER)
        chat.say("Chase a debt")
        assert "Beatriz Haddad is in arrears" in chat.say("Beatriz Haddad")["text"]
        with studio.database.reading() as connection:
            trace = records.trace(connection, studio.tenant, colleague, chat.id)
        items = [item.summary for item in studio.inbox() if studio.tenant.may_see(colleague, item.concerns)]
    assert "Beatriz" not in json.dumps([trace, items])


def test_the_review_holds_back_hidden_entities_and_receipts_from_nowhere(studio):
    view = Actor("customer", "c").view(studio.tenant.catalog, studio.tenant.schema)
    member = Portrait("MEMBER", "m1", "Beatriz Haddad")
    move = Move([Say("greet"), Say("only_one", {"one": [member]})], options=[Option("o", "m1", member)])
    review(move, view, [])
    assert (move.acts, move.options) == ([Say("greet")], [])
    with pytest.raises(RuntimeError):
        review(Move([Receipt(Proposal("BOOK", "", "Book", None, {}, (), {}), Result("BOOK", "succeeded"))]), view, [])


def test_writes_and_looks_at_scoped_entities_are_audited_and_can_be_found_by_entity(studio):
    chat = studio.chat(MANAGER)
    chat.say("Show the balance of Beatriz Haddad")
    chat.say(CANCEL)
    chat.say("yes")
    with studio.database.reading() as connection:
        found = {
            table.name: connection.execute(select(table).where(concerning(table, ("MEMBER", "m1")))).all()
            for table in (audit, turns, writes)
        }
    entries = {(row.actor_id, row.action, row.outcome) for row in found["audit"]}
    assert entries >= {
        ("ada", "read", "BALANCE"),
        ("ada", "shown", "END_MEMBERSHIP"),
        ("ada", "write", "END_MEMBERSHIP"),
    }
    assert (len(found["turns"]), len(found["writes"])) == (3, 1)
