"""The real application in this process, and a visitor who keeps cookies and sends forms as a browser does."""

import re
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import datetime
from html import unescape
from http.cookies import SimpleCookie
from urllib.parse import urlencode

import pytest

from sayso.runtime.harness import Harness
from sayso.server.app import create_app
from sayso.storage.users import add_user

MONDAY = datetime.fromisoformat("2031-03-03T08:00:00-08:00")


@dataclass
class Page:
    status: int
    headers: dict
    html: str
    path: str

    @property
    def text(self):
        return " ".join(unescape(re.sub(r"<[^>]+>", " ", self.html)).split())

    def form(self, holding):
        """The action and hidden values of the last form whose markup holds these words."""
        form = [form for form in re.findall(r"<form.*?</form>", self.html, re.DOTALL) if holding in form][-1]
        hidden = re.findall(r'type="hidden" name="([^"]*)" value="([^"]*)"', form)
        return re.search(r'action="([^"]*)"', form)[1], {unescape(name): unescape(value) for name, value in hidden}

    def values(self, name):
        return [unescape(value) for value in re.findall(rf'name="{name}" value="([^"]*)"', self.html)]


class Visitor:
    def __init__(self, harness, app):
        self.harness, self.app, self.cookies = harness, app, SimpleCookie()

    def get(self, path, **query):
        return self.fetch("GET", f"/console{path}" + (f"?{urlencode(query)}" if query else ""))

    def submit(self, page, holding, headers=None, **values):
        action, hidden = page.form(holding)
        return self.fetch("POST", action, urlencode(hidden | values).encode(), headers)

    def fetch(self, method, target, body=b"", headers=None):
        path, _, query = target.partition("?")
        jar = "; ".join(f"{name}={cookie.value}" for name, cookie in self.cookies.items())
        given = [(name.encode(), value.encode()) for name, value in {"cookie": jar, **(headers or {})}.items()]
        scope = {"type": "http", "method": method, "path": path, "query_string": query.encode(), "headers": given}
        sent = []

        async def receive():
            return {"type": "http.request", "body": body}

        async def send(message):
            sent.append(message)

        self.harness.run(self.app(scope, receive, send))
        got = {name.decode(): value.decode() for name, value in sent[0]["headers"]}
        self.cookies.load(got.get("set-cookie", ""))
        if sent[0]["status"] == 303:
            return self.fetch("GET", got["location"])
        return Page(sent[0]["status"], got, b"".join(part.get("body", b"") for part in sent).decode(), path)


class Office:
    def __init__(self, harness):
        self.harness, self.app = harness, create_app(harness.engine, "operator-key")

    def token(self, name, *scopes):
        with self.harness.database.transaction() as connection:
            return add_user(connection, self.harness.business.id, name, scopes)

    def visitor(self):
        return Visitor(self.harness, self.app)

    def staff(self, name, *scopes):
        visitor = self.visitor()
        visitor.submit(visitor.get("/sign-in"), "token", token=self.token(name, *scopes))
        return visitor


@pytest.fixture
def office(database):
    """`office("salon")` starts that example. Two of one example are replicas."""
    with ExitStack() as running:
        yield lambda name: Office(running.enter_context(Harness(f"example:{name}", now=MONDAY, database=database)))


@pytest.fixture
def clinic(office):
    return office("clinic")


@pytest.fixture
def salon(office):
    return office("salon")


@pytest.fixture
def replica(office):
    return office("clinic")
