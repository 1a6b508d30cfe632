"""One request from someone who is signed in: who they are, what they sent, and what they may see."""

import hmac
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date
from typing import Annotated, Any, TypeVar
from urllib.parse import parse_qsl

from fastapi import Depends, Request, Response
from sqlalchemy import Connection, func, select

from sayso.business.diary import open_diary
from sayso.catalog.events import Ref
from sayso.channels.api_access import engine_of, read_body
from sayso.console.formats import Formats
from sayso.console.passes import session_holder
from sayso.console.rendering import ROOT, render, url
from sayso.console.sections import SECTIONS, keeps_diary
from sayso.diary.diary import Diary
from sayso.errors import Refused
from sayso.operations.actor import Actor
from sayso.runtime.sitting import SOME
from sayso.runtime.tenant import Tenant
from sayso.storage import audit
from sayso.storage.tables import inbox

COOKIE = "sayso_console"
PAGE_SIZE, MOST_DIGITS = 50, 15
T = TypeVar("T")


class SignedOut(Exception):
    pass


@dataclass(frozen=True, slots=True)
class Page:
    number: int
    last: int
    start: int
    end: int
    total: int


class Desk:
    def __init__(self, request: Request, tenant: Tenant, actor: Actor, values: dict[str, str]) -> None:
        self.request, self.tenant, self.actor, self.values = request, tenant, actor, values
        self.settings, self.database, self.now = tenant.settings, tenant.database, tenant.now()
        self.view = actor.view(tenant.catalog, tenant.schema)
        self.csrf = csrf_token(request.cookies[COOKIE])
        self.path = request.url.path.removeprefix(ROOT).strip("/")
        self.sections = [
            section
            for section in SECTIONS
            if actor.holds(section.scopes) and (section.path != "diary" or keeps_diary(self.settings))
        ]
        self.shown: set[Ref] = set()
        """The entities on this page. Those with scopes go to the audit log before it is sent."""
        self.say = Formats(self.settings.locale, tenant.speaker, self.view, self.now, self.shown)

    def has(self, section: str) -> bool:
        return any(each.path == section for each in self.sections)

    def require(self, *scopes: str) -> None:
        for scope in scopes:
            if not self.actor.holds([scope]):
                raise Refused(403, f'This needs the scope "{scope}", which you do not hold.')

    def may_show(self, concerns: Iterable[Ref]) -> bool:
        """Whether a text about these entities may be shown. If so, it is taken that it is."""
        refs = list(concerns)
        if allowed := self.tenant.may_see(self.actor, refs):
            self.shown.update(refs)
        return allowed

    def text(self, name: str) -> str:
        return self.values.get(name, "").replace("\r\n", "\n").strip()

    def number(self, name: str) -> int:
        text = self.text(name) or "0"
        if not (text.isascii() and text.isdigit() and len(text) <= MOST_DIGITS):
            raise Refused(422, f'"{name}" must be a whole number.')
        return int(text)

    def day(self, name: str = "day") -> date:
        try:
            day = date.fromisoformat(self.text(name)) if self.text(name) else self.now.date()
        except ValueError:
            day = date.min
        if not 1971 <= day.year < 3000:
            raise Refused(422, f'"{name}" must be a date like 2027-03-09, from 1971 to 2999.')
        return day

    def paged(self, total: int, size: int = PAGE_SIZE) -> Page:
        last = max(1, -(-total // size))
        number = min(max(1, self.number("page")), last)
        return Page(number, last, (number - 1) * size, min(total, number * size), total)

    def here(self, **changes: object) -> str:
        """This page's address with other values, from its first page."""
        return url(self.path, **{**self.request.query_params, "page": None, **changes})

    async def in_diary(self, work: Callable[[Diary], T]) -> T:
        """Read the diary, off the event loop."""
        tenant = self.tenant

        def run(connection: Connection) -> T:
            return work(open_diary(connection, tenant.business, tenant.catalog, tenant.schema, self.actor, self.now))

        return await self.database.read(run)

    async def page(self, template: str, status: int = 200, /, **values: Any) -> Response:
        waiting = await self.database.read(count_waiting, self.tenant.id) if self.actor.holds(["inbox"]) else 0
        section = self.path.partition("/")[0]
        frame = {"desk": self, "say": self.say, "section": section, "waiting": waiting}
        return await self.audited(render(template, status, **frame, **values))

    async def audited(self, response: Response) -> Response:
        if concerns := [ref for ref in self.shown if ref[0] in self.tenant.scoped and ref[1] != SOME]:
            entry, at = audit.Entry("shown", f"console/{self.path}", concerns=concerns), self.now.timestamp()
            await self.database.write(audit.record, self.tenant.id, self.actor, None, at, [entry])
        return response


def count_waiting(connection: Connection, business: str) -> int:
    return connection.scalar(select(func.count()).where(inbox.c.business == business, inbox.c.closed_at.is_(None))) or 0


def csrf_token(secret: str) -> str:
    return hmac.digest(secret.encode(), b"csrf", "sha256").hex()


async def sent_values(request: Request, secret: str) -> dict[str, str]:
    """A link's query, or a form that was posted from a page shown to whoever holds this secret."""
    posted = request.method == "POST"
    values = dict(parse_qsl((await read_body(request)).decode(errors="replace")) if posted else request.query_params)
    if any("\0" in value for value in values.values()):
        raise Refused(422, "That holds a NUL character.")
    if posted:
        elsewhere = request.headers.get("sec-fetch-site", "same-origin") not in ("same-origin", "none")
        if elsewhere or not (
            secret and hmac.compare_digest(values.pop("csrf", "").encode(), csrf_token(secret).encode())
        ):
            raise Refused(403, "This form is out of date, and nothing was changed. Reload the page and try again.")
    return values


async def _open_desk(request: Request) -> Desk:
    engine, secret = engine_of(request), request.cookies.get(COOKIE, "")
    holder = await engine.database.peek(session_holder, secret)
    if holder is None or holder[0] not in engine.tenants:
        raise SignedOut
    desk = request.state.desk = Desk(request, engine.tenant(holder[0]), holder[1], {})
    # A section's scopes hold for every page and form under it.
    desk.require(*(scope for each in SECTIONS if each.path == desk.path.partition("/")[0] for scope in each.scopes))
    desk.values = await sent_values(request, secret)
    return desk


Signed = Annotated[Desk, Depends(_open_desk)]
