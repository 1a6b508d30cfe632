import json

import pytest
from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel

from sayso.catalog.events import Event
from sayso.errors import SaysoError
from sayso.onboarding.update import Update
from sayso.storage.catalog import published_schemas, store_events
from sayso.storage.database import Database

FILES = {
    "staff.csv": "Name,Role,Services,Mobile\nAnn Lee,Stylist,All,07700 900001\nBea Cruz,Barber,Cut,07700 900002\n",
    "services.csv": "Service,Finish,Price\nCut,Dry,30\nColour,Gloss,80\n",
}
BRANCH = [
    Event.entity("BRANCH", "b", {"name": "North"}),
    Event.link("works_at", [("STAFF", "ann-lee"), ("BRANCH", "b")], {}),
]


def scripted(*answers):
    """A model that gives these answers in turn, and the messages that it was sent."""
    sent = []

    def answer(messages, info):
        sent.append(messages[0].parts[-1].content)
        said = answers[len(sent) - 1]
        return ModelResponse(
            [TextPart(said) if isinstance(said, str) else ToolCallPart(info.output_tools[0].name, said)]
        )

    return FunctionModel(answer, model_name="scripted"), sent


def test_a_new_kind_joins_the_booking_and_a_second_run_changes_nothing(onboard):
    business = onboard(FILES)
    business.append(*BRANCH)
    assert "+ dimensions[BRANCH]  (rules)" in business.translate()
    assert list(business.schema.outcome["BOOK"].field) == ["SERVICE", "BRANCH", "STAFF", "SLOT", "name", "phone"]
    before = business.contents()
    assert (business.translate(), business.contents()) == ("", before)


def test_what_was_edited_added_or_deleted_by_hand_survives(onboard):
    def edit(schema):
        service, staff = schema["dimensions"]
        staff["label"] = "artist"
        del staff["aliases"], staff["fields"][2]["private"], service["fields"][1]
        schema["outcomes"] = [o for o in schema["outcomes"] if o["id"] != "MOVE"] + [{"id": "ASK", "endpoint": "ask"}]
        schema["outcomes"][1]["fields"].pop()

    business = onboard(FILES)
    business.edit_schema(edit)
    business.append(*BRANCH)
    for _ in range(2):
        business.translate()
        schema = business.schema
        staff = schema.dimension["STAFF"]
        assert (staff.label, staff.aliases, staff.field["mobile"].private) == ("artist", (), False)
        assert "finish" not in schema.dimension["SERVICE"].field
        assert [outcome.id for outcome in schema.outcomes] == ["LIST_SLOTS", "BOOK", "LIST_BOOKINGS", "CANCEL", "ASK"]
        assert list(schema.outcome["BOOK"].field) == ["SERVICE", "BRANCH", "STAFF", "SLOT", "name"]


def test_a_dimension_deleted_by_hand_stays_deleted_and_nothing_refers_to_it(onboard):
    business = onboard(FILES)
    business.append(BRANCH[0])
    business.translate()

    def delete(schema):
        schema["dimensions"].pop()
        for outcome in schema["outcomes"]:
            outcome["fields"] = [field for field in outcome["fields"] if field["key"] != "BRANCH"]

    business.edit_schema(delete)
    business.append(BRANCH[1])
    business.translate()
    assert "BRANCH" not in json.dumps(business.schema_json)


def test_a_kind_that_empties_leaves_the_booking_and_can_return(onboard):
    business = onboard(FILES)
    for version, fields in enumerate([{"name": "North"}, None, {"name": "North"}]):
        business.append(Event.entity("BRANCH", "b", fields, version))
        business.translate()
        assert ("BRANCH" in business.schema.outcome["BOOK"].field) == bool(fields)


def test_a_folder_with_only_an_http_provider_and_stored_events_gets_a_published_schema(tmp_path):
    (folder := tmp_path / "remote").mkdir()
    (folder / "business.toml").write_text(
        'name = "R"\ntimezone = "UTC"\n[provider]\nkind = "http"\nurl = "http://127.0.0.1:9"'
    )
    database = Database.open(tmp_path / "data")
    people = [Event.entity("STAFF", "ann-lee", {"name": "Ann"}), Event.entity("CUSTOMER", "c", {"name": "Ivy"})]
    with database.transaction() as connection:
        store_events(connection, "remote", [*BRANCH, *people])
    for _ in range(2):
        update = Update(folder, database)
        update.translate()
        update.save()
    with database.reading() as connection:
        ((_, published),) = published_schemas(connection, "remote")
    database.close()
    assert json.loads(published) == json.loads((folder / "schema.json").read_bytes())
    assert [outcome.endpoint for outcome in update.schema.outcomes] == ["list_slots", "create_booking"]
    assert update.schema.dimension["CUSTOMER"].scopes
    with pytest.raises(SaysoError, match="--data"):
        Update(folder, None).translate()


def test_a_models_proposals_are_checked_shown_and_kept_without_asking_again(onboard):
    business = onboard(FILES)
    model, sent = scripted(
        {
            "enums": [{"dimension": "SERVICE", "field": "finish"}, {"dimension": "STAFF", "field": "mobile"}],
            "references": [{"dimension": "SERVICE", "field": "price", "target": "STAFF"}],
            "relationships": [{"name": "provides", "label": "does", "inverse": "x", "kind": "descriptive"}],
            "confusions": [{"one": "STAFF", "other": "SERVICE"}, {"one": "STAFF", "other": "MOON"}],
            "outcomes": [
                {"id": "BOOK", "description": "Books.", "examples": ["A trim"], "guidance": "", "writeOperation": False}
            ],
        }
    )
    report, schema = business.translate(model), business.schema
    assert '~ dimensions[SERVICE].fields[finish].type: "text" -> "enum"  (model scripted)' in report
    assert report.count("refused") == 4
    assert schema.dimension["STAFF"].confused_with == ("SERVICE",)
    assert schema.dimension["STAFF"].field["mobile"].private and schema.outcome["BOOK"].write_operation
    assert (schema.relationships[0].kind, schema.outcome["BOOK"].examples[-1]) == ("operational", "A trim")
    before = business.contents()
    assert (business.translate(model), business.translate(), business.contents(), len(sent)) == ("", "", before, 1)


def test_a_model_is_sent_nothing_private_or_scoped(onboard):
    def hide(schema):
        schema["dimensions"][0]["fields"][1]["private"] = True
        schema["dimensions"].append({"id": "VIP", "scopes": ["vip"], "fields": [{"key": "name", "type": "text"}]})

    business = onboard(FILES)
    business.edit_schema(hide)
    business.append(Event.entity("VIP", "v", {"name": "Ivy Stone"}), Event.entity("CLIENT", "c", {"name": "Max Orr"}))
    model, sent = scripted({})
    business.translate(model)
    assert "Ann Lee" in sent[0]
    assert not any(secret in sent[0] for secret in ("900001", "mobile", "Gloss", "Ivy", "VIP", "Max"))


def test_rules_carry_on_when_the_model_fails(onboard):
    business = onboard(FILES)
    business.append(*BRANCH)
    assert "rules made every call" in business.translate(scripted("no idea")[0])
    assert "BRANCH" in business.schema.dimension
