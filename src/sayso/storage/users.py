"""Staff users and their tokens, of which only a hash is kept."""

import json
import secrets
import time
from collections.abc import Iterable
from hashlib import sha256

from sqlalchemy import Connection, bindparam, select

from sayso.errors import SaysoError
from sayso.operations.actor import EVERY_SCOPE, EXCEPT, Actor
from sayso.storage.database import lock, upsert
from sayso.storage.tables import tokens, users

_HOLDER = (
    select(users.c.business, users.c.name, users.c.scopes)
    .join(tokens, (tokens.c.business == users.c.business) & (tokens.c.name == users.c.name))
    .where(tokens.c.hash == bindparam("hash"))
)
_SCOPES = select(users.c.scopes).where(users.c.business == bindparam("b"), users.c.name == bindparam("n"))


def token_hash(token: str) -> str:
    """A token is random and long, so a fast hash is enough."""
    return sha256(token.encode()).hexdigest()


def holder_of(connection: Connection, hash: str) -> tuple[str, Actor] | None:
    """The business that a token works for, and its user with the scopes held now."""
    row = connection.execute(_HOLDER, {"hash": hash}).first()
    return (row.business, Actor("staff", row.name, frozenset(json.loads(row.scopes)))) if row else None


def find_user(connection: Connection, business: str, name: str) -> Actor | None:
    """A user who was revoked is still found, with no scopes."""
    scopes = connection.scalar(_SCOPES, {"b": business, "n": name})
    return None if scopes is None else Actor("staff", name, frozenset(json.loads(scopes)))


def list_users(connection: Connection, business: str) -> list[Actor]:
    signed_up = users.c.name.in_(select(tokens.c.name).where(tokens.c.business == business))
    rows = connection.execute(select(users).where(users.c.business == business, signed_up).order_by(users.c.name))
    return [Actor("staff", row.name, frozenset(json.loads(row.scopes))) for row in rows]


def add_user(connection: Connection, business: str, name: str, scopes: Iterable[str] = ()) -> str:
    """Returns a new token. A user who exists gains the scopes, and keeps the tokens that they have."""
    lock(connection, f"users {business}")
    user, given = find_user(connection, business, name), set(scopes)
    held = {scope for scope in user.scopes if scope.removeprefix(EXCEPT) not in given} if user else set()
    _put(connection, business, name, {EVERY_SCOPE} if EVERY_SCOPE in given else held | given)
    token = f"sayso_{secrets.token_urlsafe(32)}"
    connection.execute(tokens.insert(), {"hash": token_hash(token), "business": business, "name": name})
    return token


def revoke(connection: Connection, business: str, name: str, scopes: Iterable[str] = ()) -> None:
    """Take the scopes away; with none given, every scope and every token."""
    lock(connection, f"users {business}")
    user, taken = find_user(connection, business, name), set(scopes)
    if user is None:
        raise SaysoError(f'{business} has no user "{name}".')
    if lacking := sorted(scope for scope in taken - {EVERY_SCOPE} if not user.holds([scope])):
        raise SaysoError(f'{name} does not hold "{lacking[0]}", so nothing was changed.')
    left = set(user.scopes - taken) if taken and EVERY_SCOPE not in taken else set()
    _put(connection, business, name, left | {EXCEPT + scope for scope in taken if EVERY_SCOPE in left})
    if not taken:
        connection.execute(tokens.delete().where(tokens.c.business == business, tokens.c.name == name))


def _put(connection: Connection, business: str, name: str, scopes: set[str]) -> None:
    held = {"scopes": json.dumps(sorted(scopes))}
    insert = upsert(connection, users).values(business=business, name=name, created_at=time.time(), **held)
    connection.execute(insert.on_conflict_do_update(index_elements=["business", "name"], set_=held))
