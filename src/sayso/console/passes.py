"""Sessions and one-time sign-in links. Each stands for a staff token, whose user and scopes are read every time."""

import secrets
import time
from typing import Literal

from sqlalchemy import ColumnElement, Connection, select

from sayso.console.tables import passes
from sayso.operations.actor import Actor
from sayso.storage.users import holder_of, token_hash

Kind = Literal["session", "link"]
LASTS_S: dict[Kind, int] = {"session": 12 * 3600, "link": 3600}


def sign_in_link(connection: Connection, token: str) -> str:
    """A path that signs the token's user in, once."""
    return f"/console/sign-in?link={_issue(connection, 'link', token_hash(token))}"


def start_session(connection: Connection, token: str, link: str) -> str | None:
    """The secret of a new session, if the link, or else the token, is good."""
    used_up = passes.delete().where(_live("link", link)).returning(passes.c.token_hash)
    hash = connection.scalar(used_up) if link else token_hash(token)
    return _issue(connection, "session", hash) if hash and holder_of(connection, hash) else None


def session_holder(connection: Connection, secret: str) -> tuple[str, Actor] | None:
    hash = connection.scalar(select(passes.c.token_hash).where(_live("session", secret)))
    return holder_of(connection, hash) if hash else None


def end_session(connection: Connection, secret: str) -> None:
    connection.execute(passes.delete().where(_live("session", secret)))


def _issue(connection: Connection, kind: Kind, hash: str) -> str:
    secret, now = secrets.token_urlsafe(32), time.time()
    connection.execute(passes.delete().where(passes.c.expires_at < now))
    row = {"secret_hash": token_hash(secret), "kind": kind, "token_hash": hash, "expires_at": now + LASTS_S[kind]}
    connection.execute(passes.insert(), row)
    return secret


def _live(kind: Kind, secret: str) -> ColumnElement[bool]:
    return (passes.c.secret_hash == token_hash(secret)) & (passes.c.kind == kind) & (passes.c.expires_at > time.time())
