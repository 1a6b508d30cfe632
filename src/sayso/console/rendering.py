"""Templates into responses, under a policy that lets a page load nothing but the console's own files."""

import json
import secrets
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode

from fastapi.responses import HTMLResponse, RedirectResponse

from sayso.matching.words import spaced

if TYPE_CHECKING:
    from jinja2 import Environment

ROOT = "/console"
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'nonce-{nonce}'; img-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_TONES = {
    "good": "succeeded already_completed booked sent delivered read posted lead order confirm",
    "warn": "unknown unknown_write conflict needs_input no_show handoff waiting frozen released expired",
    "bad": "failed denied urgent undelivered no_channel opted_out cancelled bad_event",
}
_TONE = {name: tone for tone, names in _TONES.items() for name in names.split()}


def url(path: str, /, **query: object) -> str:
    given = urlencode({name: value for name, value in query.items() if value not in (None, "")})
    return f"{ROOT}/{path}" + (f"?{given}" if given else "")


def redirect(to: str) -> RedirectResponse:
    return RedirectResponse(to, 303)


def render(template: str, status: int = 200, /, **values: Any) -> HTMLResponse:
    nonce = secrets.token_urlsafe(16)
    page = _environment().get_template(f"{template}.html").render(nonce=nonce, **values)
    return HTMLResponse(page, status, {"Content-Security-Policy": POLICY.format(nonce=nonce)})


def sentence(text: object) -> str:
    return str(text)[:1].upper() + str(text)[1:]


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, FileSystemLoader

    loader = FileSystemLoader(Path(__file__).parent / "templates")
    environment = Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True, auto_reload=False)
    environment.globals |= {"url": url, "tone": lambda name: _TONE.get(name, "")}
    environment.filters |= {"sentence": sentence, "spaced": spaced, "number": "{:,}".format}
    environment.filters["json"] = partial(json.dumps, ensure_ascii=False, default=str)
    return environment
