"""Outside the checkout, and with no extras, an installed Sayso serves its pages and books."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager, suppress
from datetime import date, timedelta
from pathlib import Path
from urllib.parse import urljoin
from urllib.request import urlopen

import pytest

from tests.serving import eventually
from tests.visiting import Customer, Staff

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parents[2]
UV = [sys.executable, "-m", "uv", "--quiet"]


def run(*command, cwd):
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree as one commit, so that a file which git ignores is missed here as it would be in a clone."""
    copy = tmp_path_factory.mktemp("repository")
    for name in run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    author = "-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"
    for step in (["init", "-q"], ["add", "."], ["commit", "-qm", "Copy"]):
        run("git", *author, *step, cwd=copy)
    return copy


@pytest.fixture(params=["wheel", "git"])
def installed(request, repository, tmp_path):
    """The `sayso` command of a new environment."""
    if request.param == "wheel":
        run(*UV, "build", "--out-dir", tmp_path, cwd=repository)  # by way of the source distribution
    source = next(tmp_path.glob("*.whl")) if request.param == "wheel" else f"git+{repository.as_uri()}"
    run(*UV, "venv", "--python", sys.executable, "env", cwd=tmp_path)
    run(*UV, "pip", "install", "--python", "env", source, cwd=tmp_path)
    return tmp_path / "env/bin/sayso"


@contextmanager
def demo(program, folder):
    """What it prints, once it is serving."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    command = [program, "demo", "--port", "0"]
    with subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            printed = ""
            while "Ctrl+C" not in printed:
                line = process.stdout.readline()
                assert line, printed
                printed += line
            yield printed
        finally:
            process.kill()


def fetched(url):
    with suppress(OSError), urlopen(url, timeout=60) as response:
        return response.read()


def book(customer):
    turn = customer.send(text="I'd like a haircut next week")
    for _ in range(12):
        if "receipt" in turn:
            return
        if "summary" in turn:
            turn = customer.send(text="yes")
        elif turn["options"]:
            turn = customer.send(choice=turn["options"][0]["id"])
        else:
            turn = customer.send(text="Ida Voss" if "name" in turn["text"] else "415 555 0134")
    pytest.fail(f"Nothing was booked: {turn}")


def test_the_demo_serves_its_pages_and_books(installed, tmp_path):
    with demo(installed, tmp_path) as printed:
        assert "You're booked" in printed
        url = re.search(r"http://127\.0\.0\.1:\d+", printed)[0]
        chat = eventually(lambda: fetched(f"{url}/chat/clinic")).decode()
        manager = Staff(url, re.search(r"sayso_\S+", printed)[0])
        sections = set(re.findall(r'href="(/console/\w+)"', manager.html("/console")))
        assert {"/console/assistant", "/console/diary", "/console/inbox"} <= sections
        pages = {"/chat/clinic": chat} | {path: manager.html(path) for path in sections}
        tags = r'<(?:script|link|img)[^>]* (?:src|href)="(?!data:)(.+?)"'
        assets = {urljoin(url + path, asset) for path, html in pages.items() for asset in re.findall(tags, html)}
        assert len(assets) >= 4 and all(map(fetched, [*assets, f"{url}/widget.js"]))

        book(Customer(f"{url}/chat/salon"))
        adding = "user", "add", "ann", "--business", "salon", "--scope", "*", "--data", ".sayso/demo"
        ann = Staff(url, run(installed, *adding, cwd=tmp_path).split()[-1])
        table = ann.html(f"/console/diary/bookings.csv?from={date.today()}&to={date.today() + timedelta(30)}")
        assert table.count("Ida Voss") == 1
