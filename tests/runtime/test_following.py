import asyncio
import json
from threading import current_thread, main_thread

from sayso.business.folder import load_business
from sayso.catalog.events import Event
from sayso.language import profiles
from sayso.language.learning import FEWEST_EXAMPLES
from sayso.runtime.engine import Engine
from sayso.runtime.messages import Message
from sayso.schema.checks import validate_schema
from sayso.storage.catalog import publish_schema, store_events
from sayso.storage.tables import schemas
from tests.runtime.support import MANAGER, SCHEMA, at_summary, write_business
from tests.serving import eventually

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


def test_a_router_with_many_examples_is_trained_off_the_event_loop_before_anyone_writes(
    tmp_path, database, ledger, monkeypatch
):
    trained_on = []
    monkeypatch.setattr(profiles, "learner", lambda _: trained_on.append(current_thread()))
    taught = SCHEMA["outcomes"][-1] | {"audience": "staff", "examples": ["What is owed?"] * FEWEST_EXAMPLES}
    large = write_business(tmp_path / "large", schema=SCHEMA | {"outcomes": [*SCHEMA["outcomes"][:-1], taught]})
    businesses = [load_business(write_business(tmp_path / "small")), load_business(large)]

    async def serve(polling):
        engine = Engine(businesses, database, provider=lambda _: ledger)
        await engine.start(polling=polling)
        if polling:
            await asyncio.to_thread(eventually, lambda: trained_on)
        await asyncio.gather(*(engine.turn("large", f"{polling}{n}", MANAGER, Message("m", "Hello")) for n in range(3)))
        await engine.close()

    for polling in (True, False):
        asyncio.run(serve(polling))
    assert len(trained_on) == 2 and main_thread() not in trained_on
