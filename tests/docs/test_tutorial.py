"""The tutorial and the README's example are followed as they are written."""

import re
import subprocess
from contextlib import ExitStack
from datetime import date, timedelta

import pytest

from tests.docs.manual import README, TUTORIAL, blocks, commands_in
from tests.serving import SAYSO, Served, eventually
from tests.visiting import Customer, Staff


def exchanges(block, prompt):
    """What is typed after each prompt, with the lines that are shown below it."""
    for part in re.split(rf"^{re.escape(prompt)} ", block.text, flags=re.MULTILINE)[1:]:
        typed, *shown = part.splitlines()
        yield typed, shown


def missing(shown, printed):
    return [line for line in shown if not re.search(".*".join(map(re.escape, line.split("…"))), printed)]


class Reader:
    """Someone at a terminal in an empty folder. Their server has a free port in place of 8000."""

    def __init__(self, folder, running, terminal):
        self.folder, self.running, self.terminal = folder, running, terminal
        self.server, self.printed = None, ""

    def save(self, block):
        (self.folder / block.title).write_text(block.text, encoding="utf-8")

    def run(self, arguments, typed=""):
        if arguments[0] == "serve":
            return self._serve(arguments[1:])
        done = subprocess.run([*SAYSO, *arguments], cwd=self.folder, input=typed, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        self.printed += done.stdout
        return done.stdout

    def _serve(self, businesses):
        self.server = Served(self.folder / ".sayso", *(self.folder / name for name in businesses))
        self.running.callback(self.server.stop)
        return self.terminal.readouterr().out.replace(str(self.server.port), "8000")

    def chat(self, block):
        (first, expected), *rest = exchanges(block, ">")

        def opened():  # a change takes a moment to reach the server
            customer = Customer(f"{self.server.url}/chat/mysalon")
            return not missing(expected, customer.send(text=first)["text"]) and customer

        customer = eventually(opened, 5)
        for typed, shown in rest:
            turn = customer.send(text=typed)
            assert not missing(shown, " ".join(map(str, turn.values()))), turn

    def staff(self):
        return Staff(self.server.url, re.search(r"sayso_\S+", self.printed)[0])


@pytest.fixture
def reader(tmp_path, capfd):
    with ExitStack() as running:
        yield Reader(tmp_path, running, capfd)


@pytest.mark.slow
def test_the_tutorial_goes_from_spreadsheets_to_the_diary_and_through_a_change(reader):
    for block in blocks(TUTORIAL):
        if block.language == "csv":
            reader.save(block)
        elif block.language == "chat":
            reader.chat(block)
        else:
            for typed, shown in exchanges(block, "$"):
                printed = reader.run(*commands_in(typed))
                assert not missing(shown, printed), printed
    staff = reader.staff()
    assert "To move or cancel: 1" in staff.text("/console/diary")
    days = (staff.text(f"/console/diary?day={date.today() + timedelta(ahead)}") for ahead in range(16))
    assert sum("Marcus O'Neill 1 booked Tom Adeyemi 16:00" in day for day in days) == 1


def test_the_readmes_own_business_runs_on_the_tutorials_spreadsheets(reader):
    for block in reversed([block for block in blocks(TUTORIAL) if block.language == "csv"]):
        reader.save(block)
    example = next(block.text for block in blocks(README) if "sayso init" in block.text)
    for arguments in commands_in(example):
        reader.run(arguments, typed="How much is a root tint?\n")
    assert "£55.00" in reader.printed
    assert reader.server.fetch(re.search(r":8000(/chat/\w+)", example)[1])[0] == 200
