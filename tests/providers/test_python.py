import asyncio
import subprocess
import sys

import pytest
from sqlalchemy import select, text
from sqlalchemy.exc import DBAPIError

from sayso.business.folder import load_business
from sayso.errors import FileError
from sayso.providers.python.tables import declared_tables
from sayso.runtime.engine import Engine
from sayso.runtime.forms import submit
from sayso.storage.inbox import open_items
from sayso.storage.tables import outbox
from tests.providers.bench import ANN, DESK, outcome, thing, write_folder

HEAD = """
import sayso
from datetime import date
from pydantic import BaseModel, Field
from sqlalchemy import Column, Text, select

endpoints = sayso.Endpoints()

class Note(BaseModel):
    name: str = Field(max_length=10)
"""
NOTES = """
from .words import HELLO

notes = endpoints.table("notes", Column("words", Text), Column("whose", Text), personal=["words"], customer="whose")
endpoints.builtin("list_slots")

@endpoints.migration("first")
def first(context):
    context.catalog.put("STAFF", "kim", {"name": "Kim", "hours": "9-10"})
    context.connection.execute(notes.insert(), {"words": "seed"})

@endpoints.local("add")
@endpoints.local("sneak")
def add(request: Note, context):
    context.connection.execute(notes.insert(), {"words": request.name, "whose": context.actor.id})
    context.catalog.update("STAFF", "kim", name=request.name)
    context.diary.book(context.diary.free({})[0])
    context.send("+14155550100", HELLO)
    context.tell_staff("note", request.name)
    if request.name == "refuse":
        raise sayso.Failed("no", "Not today.")
    return sayso.succeeded(message="Noted.", size=1 // (request.name != "crash"))
"""
SCHEMA = {
    "dimensions": [{"id": "STAFF"}],
    "outcomes": [outcome("add", "name"), outcome("sneak", "name", "NOTE"), outcome("list_slots", "day?", "SLOT")],
}


@pytest.fixture
def folder(tmp_path):
    def write(code=NOTES, schema=SCHEMA):
        settings = 'kind = "python"\nresources = ["STAFF"]'
        return write_folder(
            tmp_path, settings, schema, [thing("STAFF", "kim")], provider=HEAD + code, words="HELLO = 'Hi'"
        )

    return write


def written(b):
    """The notes, the name in the catalog, and how many bookings, messages and inbox items there are."""
    with b.database.reading() as connection:
        [table] = declared_tables(connection, b.business.id)
        notes = sorted(connection.scalars(text(f"SELECT words FROM {table.name}")))
        sent = connection.execute(select(outbox).where(outbox.c.business == b.business.id)).all()
        items = open_items(connection, b.business.id)
    with b.diary(DESK) as diary:
        return notes, b.catalog.get("STAFF", "kim").name, len(diary.find()), len(sent), len(items)


def test_everything_that_a_function_writes_commits_together_and_once(bench, folder):
    b, other = bench(folder()), bench(folder())
    assert b.provider.check(b.schema) == []
    request = b.request("add", name="Jo")
    assert b.run(b.provider.look_up(request)) is None
    first, second = b.at_once([request, request])
    assert first == second == b.run(b.provider.look_up(request)) and first.data["message"] == "Noted."
    assert (written(b), written(other)) == ((["Jo", "seed"], "Jo", 1, 1, 1), (["seed"], "Kim", 0, 0, 0))


@pytest.mark.parametrize(
    ("name", "status", "code"),
    [
        ("refuse", "failed", "no"),
        ("crash", "failed", "provider_error"),
        ("far too long", "needs_input", "invalid_value"),
    ],
)
def test_a_function_that_refuses_or_crashes_writes_nothing(bench, folder, name, status, code):
    answer = (b := bench(folder())).call("add", name=name)
    assert (answer.status, answer.error_code, written(b)) == (status, code, (["seed"], "Kim", 0, 0, 0))


def test_a_read_cannot_write(bench, folder):
    b = bench(folder())
    with pytest.raises(DBAPIError, match=r"read-?only"):
        b.call("sneak", name="Jo")
    assert b.call("add", name="Al").status == "succeeded" and written(b)[0] == ["Al", "seed"]


def test_a_new_column_is_added_and_a_migration_runs_once(bench, folder):
    bench(path := folder())
    (path / "provider.py").write_text(
        HEAD + NOTES.replace("personal=[", 'Column("tag", Text, index=True), personal=["tag", ')
    )
    b = bench(path)
    with b.database.reading() as connection:
        [table] = declared_tables(connection, b.business.id)
        assert connection.execute(text(f"SELECT words, tag FROM {table.name}")).all() == [("seed", None)]
    assert (table.personal, table.customer) == (["tag", "words"], "whose")


@pytest.mark.parametrize(
    ("declared", "cause"),
    [
        (outcome("ad", "name"), 'no function for "ad"; did you mean "add"?'),
        (outcome("add", "name phone"), 'does not take the field "phone"'),
        (outcome("add"), 'takes "name", which is not among the fields'),
        (outcome("add", "name?"), 'needs "name", which is optional'),
        (outcome("add") | {"fields": [{"key": "name", "type": "integer"}]}, "does not fit integer"),
        (outcome("create_lead", "", "LEAD"), '"writeOperation" cannot be false'),
    ],
)
def test_a_function_that_does_not_fit_its_outcome_is_a_problem(bench, folder, declared, cause):
    b = bench(folder(NOTES + 'endpoints.builtin("create_lead")', SCHEMA | {"outcomes": [declared]}))
    [problem] = b.provider.check(b.schema)
    assert cause in problem.cause and problem.place == f"outcomes[{declared['id']}]"


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("import nothing_like_it", r"provider.py: line 11: ModuleNotFoundError"),
        ("def (", "SyntaxError"),
        ("del endpoints", "needs `endpoints"),
        ("endpoints.builtin('list_slot')", 'did you mean "list_slots"'),
        ("endpoints.local('add')(lambda request, context: None)", "pydantic model"),
        ("endpoints.table('t', Column('a', Text), personal=['a'])", "say whose they are"),
    ],
)
def test_a_module_that_cannot_be_loaded_is_named_with_its_cause(bench, folder, code, cause):
    with pytest.raises(FileError, match=cause):
        bench(folder(code))


def test_importing_sayso_imports_nothing_else():
    probe = "import sys, sayso; print([name for name in sys.modules if name.startswith(('sayso.', 'pydantic'))])"
    assert subprocess.check_output([sys.executable, "-c", probe], text=True).strip() == "[]"


def test_a_remote_function_that_hangs_is_unknown_and_holds_up_no_other_business(tmp_path, database):
    code = """
import threading
@endpoints.remote("add")
def add(request: Note, call):
    threading.Event().wait(1)
"""
    schema, healthy = {"outcomes": [outcome("add", "name")]}, {"outcomes": [outcome("create_lead", "name")]}
    slow = write_folder(tmp_path, 'kind = "python"\ntimeout_s = 0.2', schema, provider=HEAD + code)
    engine = Engine(map(load_business, (slow, write_folder(tmp_path, 'kind = "builtin"', healthy))), database)

    async def both():
        stuck, other = engine.tenants.values()
        waiting = [asyncio.create_task(submit(stuck, ANN, "add", {"name": f"n{n}"}, "form")) for n in range(20)]
        lead = await submit(other, ANN, "create_lead", {"name": "Jo"}, "form")
        results = await asyncio.gather(*waiting)
        await engine.close()
        return lead.status, {(result.status, result.error_code) for result in results}

    assert asyncio.run(both()) == ("succeeded", {("unknown", "timeout")})
