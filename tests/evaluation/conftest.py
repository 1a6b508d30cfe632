import json
import shutil
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent

import pytest
from typer.testing import CliRunner

from sayso.business.folder import locate
from sayso.cli.main import app


@dataclass
class Copy:
    """A copy of an example, without its scripts."""

    folder: Path

    def write(self, name, text):
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_text(dedent(text).lstrip("\n"))

    def replace(self, name, old, new):
        text = (self.folder / name).read_text()
        assert old in text
        (self.folder / name).write_text(text.replace(old, new))

    def test(self, script=None, *options):
        if script:
            self.write("tests/scripts.yaml", script)
        report = self.folder.parent / "run.json"
        arguments = ["test", str(self.folder), "--json", str(report), *map(str, options)]
        self.result = CliRunner().invoke(app, arguments, catch_exceptions=False)
        self.run = json.loads(report.read_text())
        return {verdict["name"]: verdict["failure"] for verdict in self.run["verdicts"]}


@pytest.fixture
def example(tmp_path):
    def copy(name):
        ignored = shutil.ignore_patterns("tests", "__pycache__")
        return Copy(shutil.copytree(locate(f"example:{name}"), tmp_path / name, ignore=ignored))

    return copy
