import json
import shutil
from pathlib import Path

import pytest

from sayso.catalog.index import Catalog
from sayso.onboarding.create import create_business
from sayso.onboarding.folder import Folder
from sayso.onboarding.importing.renames import Owner
from sayso.onboarding.update import Update
from sayso.schema.checks import parse_schema
from sayso.storage.database import Database

BUSINESSES = Path(__file__).parent / "businesses"


def unasked(old, new):
    raise AssertionError(f"asked whether {old} is {new}")


class Onboarded:
    """A business made by `init`, with the files that it was made from."""

    def __init__(self, root, files, zone):
        self.path, self.files, self.database = root / "business", root / "files", None
        if isinstance(files, str):
            shutil.copytree(BUSINESSES / files, self.files)
        else:
            self.write(files)
        self.report = str(create_business(self.path, list(self.files.iterdir()), zone, None, None))

    def write(self, files):
        self.files.mkdir(exist_ok=True)
        for name, content in files.items():
            (self.files / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return [self.files / name for name in files]

    def with_storage(self):
        self.database = Database.open(self.path.parent / "data")
        return self

    def update(self):
        return Update(self.path, self.database)

    def bring_in(self, files, is_same=unasked, said=None, overwrite=False):
        update = self.update()
        update.bring_in(self.write(files), Owner(is_same, said or {}), overwrite=overwrite)
        update.save()
        return str(update.report)

    def translate(self, model=None):
        update = self.update()
        update.translate(model)
        update.save()
        return str(update.report)

    def edit_schema(self, edit):
        schema = self.schema_json
        edit(schema)
        (self.path / "schema.json").write_text(json.dumps(schema))

    def append(self, *events):
        Folder(self.path).save_events([*Folder(self.path).events(), *events])

    def contents(self):
        return {path: path.read_bytes() for path in self.path.rglob("*") if path.is_file()}

    @property
    def schema_json(self):
        return json.loads((self.path / "schema.json").read_bytes())

    @property
    def schema(self):
        return parse_schema((self.path / "schema.json").read_bytes())

    @property
    def catalog(self) -> Catalog:
        return self.update().catalog

    def names(self, dimension):
        return sorted(entity.name for entity in self.catalog.entities(dimension).values())

    def entity(self, name):
        catalog = self.catalog
        (found,) = (e for id in catalog.dimensions() for e in catalog.entities(id).values() if e.name == name)
        return found

    def links(self, name, relation):
        """The fields of each of its links, by the names at the other end."""
        catalog, entity = self.catalog, self.entity(name)
        own = entity.type, entity.id
        return {
            " at ".join(catalog.get(*ref).name for ref in members if ref != own): catalog.relation_fields(
                relation, members
            )
            for members in catalog.relations(relation, own)
        }


@pytest.fixture
def onboard(tmp_path):
    made = []

    def make(files, zone="Europe/London"):
        made.append(Onboarded(tmp_path, files, zone))
        return made[-1]

    yield make
    for business in made:
        if business.database:
            business.database.close()
