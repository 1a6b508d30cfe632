"""What a remote function's requests tell the engine, and what it sees of a catalog that changes under it."""

import socket
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from sayso.catalog.index import Catalog
from sayso.providers.python.catalog import CatalogReader
from sayso.runtime.forms import submit
from sayso.runtime.harness import Harness
from tests.providers import stub
from tests.providers.bench import ANN, link, outcome, thing, write_folder
from tests.serving import Served

CODE = """
from datetime import date
from pydantic import BaseModel
import sayso

endpoints = sayso.Endpoints()

class Steps(BaseModel):
    name: str

@endpoints.remote("add")
async def add(request: Steps, call):
    for step in request.name.split():
        method, path = step.split("/")
        query = {"day": date(2027, 3, 9), "who": "a&b=c", "paid": True, "note": None}
        answer = await call.http(method, f"{call.options['url']}/{path}", query=query)
    return sayso.succeeded(heard=answer)
"""


def system(method, path, headers, body):
    status = path[1:].partition("?")[0]
    return {"html": (200, b"<html>"), "204": (204, b"")}.get(status) or (int(status), path)


def write(tmp_path, url, steps):
    settings = f'kind = "python"\noptions = {{url = "{url}"}}'
    with Harness(write_folder(tmp_path, settings, {"outcomes": [outcome("add", "name")]}, provider=CODE)) as harness:
        return harness.run(submit(harness.tenant, ANN, "add", {"name": steps}, "form"))


@pytest.mark.parametrize(
    ("steps", "status"),
    [
        ("DELETE/204", "succeeded"),
        ("POST/422", "failed"),
        ("GET/200 POST/401", "failed"),
        ("POST/201 GET/404", "unknown"),
        ("POST/503", "unknown"),
        ("POST/html", "unknown"),
    ],
)
def test_a_write_has_failed_only_if_none_of_its_requests_can_have_written(tmp_path, steps, status):
    with stub.serving(system) as url:
        assert write(tmp_path, url, steps).status == status


def test_a_system_that_is_down_fails_the_write_and_leaves_nothing_to_settle(tmp_path, caplog):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        result = write(tmp_path, f"http://127.0.0.1:{deaf.getsockname()[1]}", "POST/201")
    assert (result.status, result.error_code) == ("failed", "provider_unreachable")
    assert "add ended as failed: provider_unreachable" in caplog.text


def test_typed_values_stay_values_in_a_query(tmp_path):
    with stub.serving(system) as url:
        assert write(tmp_path, url, "GET/200").data["heard"] == "/200?day=2027-03-09&who=a%26b%3Dc&paid=true"


def test_an_async_function_runs_on_the_real_servers_event_loop(tmp_path):
    with stub.serving(system) as url:
        schema = {"outcomes": [outcome("add", "name") | {"label": "Add a note"}]}
        folder = write_folder(tmp_path, f'kind = "python"\noptions = {{url = "{url}"}}', schema, provider=CODE)
        (folder / "provider.py").write_text(CODE.replace("request.name.split()", '["POST/201"]'))
        with Served(tmp_path / "data", folder) as server:
            for id, text in enumerate(("add a note, my name is Lena Fox", "yes")):
                reply = server.api(
                    f"/v1/businesses/{folder.name}/conversations/c/messages", {"id": str(id), "text": text}
                )
    assert [result["status"] for result in reply["results"]] == ["succeeded"]


def test_a_thread_misses_no_change_to_the_catalog_and_trips_over_none():
    catalog, keys = Catalog.of(thing("BOAT", f"b{n}", name=f"Gull {n}") for n in range(2000)), range(40)
    reader, interval = CatalogReader(catalog), sys.getswitchinterval()

    def look():
        for key in keys:
            reader.having("BOAT", f"k{key}", "x")
            assert reader.named("BOAT", "gull 7")

    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(1) as threads:
            looking, added = threads.submit(look), 0
            while not looking.done() and added < 5000:
                catalog.put(thing("BOAT", f"new{added}", **{f"k{key}": "x" for key in keys}))
                added += 1
            looking.result()
    finally:
        sys.setswitchinterval(interval)
    assert {len(reader.having("BOAT", f"k{key}", "x")) for key in keys} == {added}


def test_a_link_that_is_removed_hides_no_other_from_whoever_is_going_through_them():
    links = [link("moored_at", BOAT=id, PIER="p") for id in "abc"]
    catalog = Catalog.of([thing("PIER", "p"), *(thing("BOAT", id) for id in "abc"), *links])
    moored = catalog.relations("moored_at", ("PIER", "p"))
    first = next(moored)
    catalog.put(next(event for event in links if event.members == first)._replace(fields=None))
    assert len(list(moored)) == 2
