import pytest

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
