"""The engine's tables. A time is seconds since 1970, and a document is JSON text."""

import json
import zlib
from collections.abc import Iterable
from typing import Any

from msgspec.json import encode
from sqlalchemy import (
    BigInteger,
    Column,
    ColumnElement,
    Dialect,
    Double,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Row,
    Table,
    Text,
    TypeDecorator,
    func,
    text,
)

from sayso.catalog.events import Ref
from sayso.operations.actor import Actor

metadata = MetaData()
Record = Row[*tuple[Any, ...]]
Serial = BigInteger().with_variant(Integer, "sqlite")


class Compressed(TypeDecorator[str]):
    """A JSON object that may be long and repeat itself. SQL cannot look inside it."""

    impl, cache_ok = LargeBinary, True
    WORTH_IT = 2000  # characters; a shorter one takes more time to pack than to write

    def process_bind_param(self, value: str | None, dialect: Dialect) -> bytes | None:
        if value is None:
            return None
        return value.encode() if len(value) < self.WORTH_IT else zlib.compress(value.encode(), zlib.Z_BEST_SPEED)

    def process_result_value(self, value: bytes | None, dialect: Dialect) -> str | None:
        if value is None:
            return None
        return (value if value.startswith(b"{") else zlib.decompress(value)).decode()


def document(content: object) -> str:
    return encode(content).decode()


def required(name: str, type: Any = Text) -> Column[Any]:
    return Column(name, type, nullable=False)


def key(name: str, type: Any = Text) -> Column[Any]:
    return Column(name, type, primary_key=True, autoincrement=False)


def partial_index(name: str, *columns: str, where: str, unique: bool = False) -> Index:
    return Index(name, *columns, unique=unique, sqlite_where=text(where), postgresql_where=text(where))


def personal_columns() -> list[Column[Any]]:
    """For a row with personal text: whose it is, and the scoped entities that it concerns."""
    return [required("actor_kind"), required("actor_id"), Column("concerns", Text)]


def whose(actor: Actor, concerns: Iterable[Ref] = ()) -> dict[str, str | None]:
    """The values of the personal columns."""
    refs = sorted(set(concerns))
    return {"actor_kind": actor.kind, "actor_id": actor.id, "concerns": json.dumps(refs) if refs else None}


def concerns_of(stored: str | None) -> list[Ref]:
    return [(dimension, id) for dimension, id in json.loads(stored or "[]")]


def concerning(table: Table, entity: Ref) -> ColumnElement[bool]:
    """Whether a row names this entity. It avoids LIKE, which on SQLite ignores case."""
    return func.replace(table.c.concerns, json.dumps(entity), "") != table.c.concerns


businesses = Table(
    "businesses",
    metadata,
    key("id"),
    required("sequence", BigInteger),  # of its latest catalog or schema change
    Column("catalog_digest", Text),  # of the catalog.jsonl and schema.json that were last taken in
    Column("schema_digest", Text),
)

catalog = Table(
    "catalog",
    metadata,
    key("business"),
    key("subject"),
    required("sequence", BigInteger),
    required("event"),
    Index("catalog_changes", "business", "sequence"),
)

schemas = Table(
    "schemas",
    metadata,
    key("business"),
    key("sequence", BigInteger),
    required("body"),
    required("published_at", Double),
)

users = Table(
    "users",
    metadata,
    key("business"),
    key("name"),
    required("scopes"),
    required("created_at", Double),
)

tokens = Table("tokens", metadata, key("hash"), required("business"), required("name"))

conversations = Table(
    "conversations",
    metadata,
    key("business"),
    key("id"),
    required("version", Integer),
    required("channel"),
    required("state"),  # the dialogue's
    required("standing"),  # the runtime's: the frozen write, the latest released one, and who is answering
    required("updated_at", Double),
    Column("awaiting", Text),  # the open question, as [next_action, intent, asking]
    *personal_columns(),
)

turns = Table(
    "turns",
    metadata,
    key("business"),
    key("conversation"),
    key("number", Integer),  # the conversation's version once this was committed
    Column("message_id", Text),  # of what was said or, with an author, of their reply
    required("at", Double),
    Column("said", Text),
    Column("author", Text),  # the staff user who wrote the reply, if the assistant did not
    required("reply", Compressed),  # it repeats all that the turn's reads found
    required("trace"),
    *personal_columns(),
    Index("turns_message", "business", "conversation", "message_id", unique=True),
)

writes = Table(
    "writes",
    metadata,
    key("id"),
    required("business"),
    Column("conversation", Text),
    Column("released_by", Text),  # the id of the message that said yes
    required("outcome"),
    required("fingerprint"),
    required("phase"),
    required("release"),  # what was agreed to, and all that is needed to send it
    required("attempts", Integer),
    Column("due_at", Double),
    Column("result", Text),
    required("created_at", Double),
    *personal_columns(),
    Index("writes_fingerprint", "fingerprint", "created_at"),
    partial_index("writes_open", "fingerprint", where="phase IN ('released', 'unknown')", unique=True),
    partial_index("writes_due", "due_at", where="due_at IS NOT NULL"),
)

inbox = Table(
    "inbox",
    metadata,
    Column("id", Serial, primary_key=True),
    required("business"),
    required("kind"),
    Column("conversation", Text),
    Column("write", Text),
    required("summary"),
    required("detail"),
    required("created_at", Double),
    Column("taken_by", Text),
    Column("closed_at", Double),
    Column("closed_by", Text),
    *personal_columns(),
    partial_index("inbox_open", "business", "conversation", where="closed_at IS NULL"),
    sqlite_autoincrement=True,
)

outbox = Table(
    "outbox",
    metadata,
    Column("id", Serial, primary_key=True),
    required("business"),
    required("channel"),
    required("recipient"),
    Column("conversation", Text),
    Column("topic", Text),  # the summary that it carries, if any
    required("body"),
    required("status"),
    required("attempts", Integer),
    Column("due_at", Double),
    Column("error", Text),
    required("created_at", Double),
    Column("sent_at", Double),
    *personal_columns(),
    partial_index("outbox_due", "due_at", where="due_at IS NOT NULL"),
    Index("outbox_sent", "business", "conversation", "sent_at"),
    sqlite_autoincrement=True,
)

audit = Table(
    "audit",
    metadata,
    Column("id", Serial, primary_key=True),
    required("business"),
    required("at", Double),
    Column("conversation", Text),
    required("action"),
    Column("outcome", Text),
    Column("status", Text),
    Column("write", Text),
    *personal_columns(),
)
