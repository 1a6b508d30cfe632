"""Where a provider declares its functions and tables."""

from collections.abc import Awaitable, Callable, Iterable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass
from inspect import iscoroutinefunction, signature
from typing import Any, TypeVar, get_type_hints

from pydantic import BaseModel
from sqlalchemy import MetaData, Table
from sqlalchemy.schema import SchemaItem

from sayso.operations.request import Answer
from sayso.providers.python.context import Call, Context
from sayso.providers.python.tables import Declared, stored_name

Local = TypeVar("Local", bound=Callable[[Any, Context], Answer | None])
Remote = TypeVar("Remote", bound=Callable[[Any, Call], Answer | Awaitable[Answer | None] | None])
Migration = TypeVar("Migration", bound=Callable[[Context], None])

loading_for: ContextVar[str] = ContextVar("loading_for", default="")
"""The business whose provider is being imported."""


@dataclass(frozen=True, slots=True)
class Function:
    run: Callable[[Any, Any], Any]
    request: type[BaseModel]
    local: bool
    idempotent: bool
    writes: bool | None = None
    """Whether it changes anything, where that is known."""


class Endpoints:
    """A python provider's module has one of these, named `endpoints`."""

    def __init__(self) -> None:
        self.functions: dict[str, Function] = {}
        self.delegated: list[str] = []
        self.migrations: dict[str, Callable[[Context], None]] = {}
        self.metadata = MetaData()

    def local(self, endpoint: str, *, writes: bool | None = None) -> Callable[[Local], Local]:
        """Serve an endpoint inside one transaction of Sayso's database. It must not wait on another system."""

        def register(function: Local) -> Local:
            if iscoroutinefunction(function):
                raise TypeError(f"{endpoint}: a local function cannot be async; one that waits belongs in `remote`")
            self._add(endpoint, Function(function, _request_model(function), True, True, writes))
            return function

        return register

    def remote(
        self, endpoint: str, *, idempotent: bool = False, writes: bool | None = None
    ) -> Callable[[Remote], Remote]:
        """Serve an endpoint by calling another system. Say `idempotent` only if one `key` writes once there."""

        def register(function: Remote) -> Remote:
            self._add(endpoint, Function(function, _request_model(function), False, idempotent, writes))
            return function

        return register

    def builtin(self, *endpoints: str) -> None:
        """Leave these endpoints to the built-in provider."""
        self.delegated += endpoints

    def table(
        self,
        name: str,
        *columns: SchemaItem,
        personal: Iterable[str],
        customer: str | None = None,
        about: Mapping[str, str] | None = None,
    ) -> Table:
        """Declare a table of this business's own.

        `personal` lists the columns with personal text, or is empty. `customer` is the column with a customer's id,
        and `about` maps columns with an entity's id to their dimension: erasure finds a person's rows by these.
        """
        declared = Declared(stored_name(loading_for.get(), name), list(personal), customer, dict(about or {}))
        table = Table(declared.name, self.metadata, *columns, info={"declared": declared})
        if unknown := {*declared.personal, *declared.about, *filter(None, [customer])} - set(table.columns.keys()):
            raise ValueError(f'the table "{name}" has no column {", ".join(sorted(unknown))}')
        if declared.personal and not (customer or about):
            raise ValueError(f'the table "{name}" has personal columns: say whose they are, with `customer` or `about`')
        return table

    def migration(self, name: str) -> Callable[[Migration], Migration]:
        """Run a function once for the business, at start, after the tables are up to date: to fill or reshape them."""

        def register(function: Migration) -> Migration:
            self.migrations[name] = function
            return function

        return register

    def _add(self, endpoint: str, function: Function) -> None:
        if self.functions.setdefault(endpoint, function) is not function:
            raise ValueError(f'the endpoint "{endpoint}" has two functions')


def _request_model(function: Callable[..., Any]) -> type[BaseModel]:
    names = list(signature(function).parameters)
    model = get_type_hints(function).get(names[0]) if len(names) == 2 else None
    if not (isinstance(model, type) and issubclass(model, BaseModel)):
        raise TypeError("a function takes a request, annotated with a pydantic model, and a context")
    return model
