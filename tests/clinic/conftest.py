import shutil
from uuid import uuid4

import pytest

from sayso.business.folder import locate
from tests.clinic.desk import Desk


@pytest.fixture
def desk(database, tmp_path):
    folder = tmp_path / f"clinic{uuid4().hex[:8]}"
    shutil.copytree(locate("example:clinic"), folder, ignore=shutil.ignore_patterns("tests"))
    opened = Desk(folder, database)
    yield opened
    opened.close()
