from datetime import UTC, datetime, timedelta

import pytest
from typer.testing import CliRunner

from sayso.cli.main import app
from sayso.runtime.harness import Harness

SOON = datetime.now(UTC).replace(hour=17) + timedelta(days=1)


@pytest.fixture
def sayso(tmp_path, database, database_url):
    """Runs a command on the test's database, or on another, and gives what it printed."""

    def run(*arguments, data=tmp_path / "data", url=database_url, input=None):
        settings = {"SAYSO_DATABASE_URL": url or ""}
        command = [*map(str, arguments), "--data", str(data)]
        return CliRunner().invoke(app, command, input, settings, catch_exceptions=False)

    return run


@pytest.fixture
def clinic(database):
    with Harness("example:clinic", now=SOON, database=database) as harness:
        yield harness


@pytest.fixture
def salon(database):
    with Harness("example:salon", now=SOON, database=database) as harness:
        yield harness
