import json

from sayso.business.folder import load_business
from sayso.catalog.events import Event
from sayso.runtime.engine import Engine
from sayso.schema.checks import validate_schema
from sayso.storage.catalog import publish_schema, store_events
from sayso.storage.tables import schemas
from tests.runtime.support import SCHEMA, at_summary, write_business

RELABELLED = SCHEMA | {"outcomes": [outcome | {"label": "Renamed"} for outcome in SCHEMA["outcomes"]]}


def test_changes_stored_by_another_process_come_into_force(studio, ledger):
    chat = at_summary(studio)
    with studio.database.transaction() as connection:
        store_events(connection, "studio", [Event.entity("STAFF", "s2", None, 1), Event.entity("UNDECLARED", "u", {})])
        publish_schema(connection, "studio", validate_schema(RELABELLED))
    studio.wait()
    assert not studio.tenant.catalog.get("STAFF", "s2") and studio.tenant.catalog.get("UNDECLARED", "u")
    assert "changed" in chat.say("yes")["text"] and not ledger.sent


def test_an_invalid_published_schema_is_ignored_now_and_after_a_restart(studio):
    with studio.database.transaction() as connection:
        publish_schema(connection, "studio", validate_schema(RELABELLED))
        version = publish_schema(connection, "studio", validate_schema(SCHEMA))
        connection.execute(schemas.update().where(schemas.c.sequence == version), {"body": '{"outcomes": 7}'})
    for then in (studio.wait, studio.restart):
        then()
        assert studio.tenant.schema.outcome["BOOK"].label == "Renamed"


def test_edited_files_are_taken_in_at_start_and_a_lost_tie_is_reported(studio, caplog):
    folder = write_business(studio.business.folder, schema=RELABELLED)
    edit = {"op": "upsert", "type": "STAFF", "id": "s2", "fields": {"name": "Abe Tanaka"}}
    (folder / "catalog.jsonl").write_text(f"{json.dumps(edit)}\n{json.dumps(edit | {'id': 's9'})}")
    tenant = Engine([load_business(folder)], studio.database).tenant("studio")
    assert tenant.schema.outcome["BOOK"].label == "Renamed" and tenant.catalog.get("STAFF", "s9")
    assert "STAFF s2 has two contents" in caplog.text


def test_an_edited_line_that_a_change_elsewhere_has_overtaken_is_reported(studio, caplog):
    studio.run(studio.tenant.apply([Event.entity("STAFF", "s2", {"name": "Abe", "hours": "Mon 9-5"}, 1)]))
    edit = {"op": "upsert", "type": "STAFF", "id": "s2", "fields": {"name": "Abe Tanaka"}}
    (studio.business.folder / "catalog.jsonl").write_text(json.dumps(edit))
    Engine([load_business(studio.business.folder)], studio.database)
    assert "STAFF s2 was changed elsewhere, so its line is ignored. Give it a version above 1" in caplog.text
