"""The providers in docs/providers.md, and the packaged ones, pass the contract kit. A faulty one does not."""

import re
import shutil
import socket
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from threading import Thread

import pytest
import uvicorn

from sayso.business.folder import locate
from sayso.evaluation import kit
from sayso.examples.garage import api as workshop
from tests.providers import stub
from tests.providers.medplum import Practice

DOCS = Path(__file__).parents[2] / "docs" / "providers.md"
FILES = dict(re.findall(r'```\w+ title="(.+?)"\n(.*?)```', DOCS.read_text(encoding="utf-8"), re.DOTALL))
URL = "http://127.0.0.1:9000"


def documented(parent, kind, url=URL):
    """The folder that the docs show for a kind of provider."""
    (folder := parent / kind).mkdir()
    for name, text in FILES.items():
        if name.startswith(f"{kind}/") or name.endswith((".json", ".jsonl")):
            (folder / Path(name).name).write_text(text.replace(URL, url), encoding="utf-8")
    return folder


@contextmanager
def serving(app):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, lifespan="off", loop="asyncio"))
        (thread := Thread(target=server.run, args=[[listener]])).start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


def module(name, source=None):
    namespace = {"__name__": "documented"}
    exec(source or FILES[name], namespace)
    return namespace


class TestBuiltin(module("test_contract.py")["TestBooking"]):
    @pytest.fixture(autouse=True)
    def _system(self, tmp_path):
        self.folder = documented(tmp_path, "builtin")


class TestPython(TestBuiltin):
    @pytest.fixture(autouse=True)
    def _system(self, tmp_path):
        self.folder = documented(tmp_path, "python")


class TestHttp(TestBuiltin):
    @pytest.fixture(autouse=True)
    def _system(self, tmp_path):
        self.system = module("http/system.py")
        with serving(self.system["app"]) as url:
            self.folder = documented(tmp_path, "http", url)
            yield

    def records(self, harness):
        return list(self.system["bookings"].values())


class TestExistingApi(TestBuiltin):
    @pytest.fixture(autouse=True)
    def _system(self, tmp_path):
        self.visits = {}
        with stub.serving(self._api) as url:
            self.folder = documented(tmp_path, "wrapped", url)
            yield

    def _api(self, method, path, headers, visit):
        assert headers["X-Api-Key"] == "test-key"
        taken, day = [made["gap"] for made in self.visits.values()], datetime.now(UTC).date() + timedelta(2)
        if method == "GET":
            return 200, [{"code": f"g{n}", "begins": f"{day}T{n}:00"} for n in (10, 11) if f"g{n}" not in taken]
        if visit["token"] not in self.visits and visit["gap"] in taken:
            return 409, {}
        self.visits[visit["token"]] = visit
        return 201, {"number": "V1"}

    def records(self, harness):
        return [{"SLOT": visit["gap"], "name": visit["guest"]} for visit in self.visits.values()]


@pytest.mark.slow
class TestFhir(TestBuiltin):
    @pytest.fixture(autouse=True, params=["", "idempotent = true"])
    def _system(self, request, tmp_path, fhir_server):
        self.practice = Practice(
            fhir_server, datetime.now(UTC).replace(minute=0, second=0, microsecond=0) + timedelta(2)
        )
        self.folder = documented(tmp_path, "fhir", self.practice.url)
        with (self.folder / "business.toml").open("a") as settings:
            settings.write(request.param)

    def records(self, harness):
        return [
            {
                "SLOT": made["slot"][0]["reference"].removeprefix("Slot/"),
                "name": made["participant"][0]["actor"]["display"],
            }
            for made in self.practice.all("Appointment")
        ]


@pytest.mark.slow
class TestWrappedRestApi(kit.ProviderContract):
    outcome = "BOOK"

    @pytest.fixture(autouse=True)
    def _system(self, tmp_path):
        self.values = {"SERVICE": "oil-change", "name": "Lena Fox", "registration": "7ABC123"}
        self.folder = shutil.copytree(locate("example:garage"), tmp_path / "garage")
        workshop.jobs.clear()
        with serving(workshop.app) as url:
            settings = self.folder / "business.toml"
            settings.write_text(settings.read_text().replace(URL, url))
            yield

    def records(self, harness):
        return [{"SLOT": job["opening"], "registration": job["plate"]} for job in workshop.jobs.values()]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("right", "wrong", "test"),
    [
        ("bookings[idempotency_key] =", "bookings[len(bookings)] =", "the_same_key_twice_writes_once"),
        ('{"status": "conflict"}', '{"status": "failed"}', "a_conflict_stays_a_conflict"),
        ('= body["parameters"]', '= body["parameters"] | {"name": "Lena"}', "the_exact_typed_request_arrives"),
    ],
)
def test_the_kit_fails_a_faulty_system(tmp_path, right, wrong, test):
    contract = TestHttp()
    contract.system = module(None, FILES["http/system.py"].replace(right, wrong))
    with serving(contract.system["app"]) as url, pytest.raises(AssertionError, match=r"expected|from"):
        contract.folder = documented(tmp_path, "http", url)
        getattr(contract, f"test_{test}")()
