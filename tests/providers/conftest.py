import shutil

import pytest

from tests.providers import medplum
from tests.providers.bench import Bench


@pytest.fixture
def bench(database):
    """Starts the provider of a business folder."""
    started = []

    def start(folder):
        started.append(Bench(folder, database))
        return started[-1]

    yield start
    for each in started:
        each.close()


@pytest.fixture(scope="session")
def fhir_server(tmp_path_factory):
    if not shutil.which("npm"):
        pytest.skip("the FHIR server needs Node.js")
    with medplum.running(tmp_path_factory.mktemp("medplum")) as origin:
        yield origin
