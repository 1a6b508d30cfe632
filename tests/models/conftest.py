import threading
from contextlib import ExitStack, closing

import pytest

from sayso.runtime.harness import Harness
from sayso.server.environment import Environment
from sayso.storage.database import Database
from tests.models.scripted import Scripted, write_business
from tests.runtime.support import NOW, Ledger


@pytest.fixture(scope="module")
def server():
    with Scripted() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.closing.set()
        server.shutdown()


@pytest.fixture
def model(server):
    server.answers.clear()
    server.requests.clear()
    return server


@pytest.fixture(scope="module")
def provider():
    return Ledger()


@pytest.fixture
def ledger(provider):
    provider.__init__()
    return provider


@pytest.fixture(scope="module")
def studio(server, provider, tmp_path_factory):
    """Opens the business with these settings, once for a module. Its model is made as `sayso serve` makes it."""
    opened = {}

    def open_with(settings="", entities=(), name="openai:scripted", url=server.url):
        if (key := (settings, entities, name, url)) not in opened:
            folder = write_business(tmp_path_factory.mktemp("models") / f"studio{len(opened)}", settings, entities)
            understanding = Environment(model=name, model_url=url).understanding()
            harness = Harness(
                folder, now=NOW, provider=lambda _: provider, database=database, understanding=understanding
            )
            opened[key] = cleanup.enter_context(harness)
        return opened[key]

    with ExitStack() as cleanup:
        database = cleanup.enter_context(closing(Database.open(tmp_path_factory.mktemp("data"))))
        yield open_with
