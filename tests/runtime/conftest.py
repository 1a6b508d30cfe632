import pytest

from sayso.runtime.harness import Harness
from tests.runtime.support import NOW, Ledger, write_business


@pytest.fixture
def ledger():
    return Ledger()


@pytest.fixture
def studio(tmp_path, database, ledger):
    with Harness(write_business(tmp_path / "studio"), now=NOW, provider=lambda _: ledger, database=database) as harness:
        yield harness
