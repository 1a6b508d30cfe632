"""Runs a provider's functions."""

import asyncio
import json
import logging
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import datetime
from inspect import isawaitable, iscoroutinefunction
from typing import Any

from pydantic import BaseModel, ValidationError
from sqlalchemy import Connection, bindparam, select
from sqlalchemy.exc import OperationalError

from sayso.diary.diary import lock_business
from sayso.diary.rules import Rules
from sayso.errors import Problem, SaysoError
from sayso.operations.actor import EVERY_SCOPE, Actor
from sayso.operations.refusals import Refusal
from sayso.operations.request import Answer, Request
from sayso.providers.client import HttpClient
from sayso.providers.port import NoAnswer, Provider, Surroundings, TurnedAway
from sayso.providers.python.checks import mismatches
from sayso.providers.python.context import Call, Context
from sayso.providers.python.endpoints import Endpoints, Function
from sayso.providers.python.tables import bring_up_to_date, claim_migration
from sayso.providers.tables import receipts
from sayso.schema.models import Schema
from sayso.schema.problems import suggestion
from sayso.storage.tables import whose

REMOTE_THREADS = 16
MIGRATOR = Actor("staff", "sayso", frozenset({EVERY_SCOPE}))
_RECEIPT = select(receipts.c.answer).where(
    receipts.c.business == bindparam("business"), receipts.c.write == bindparam("write")
)
log = logging.getLogger(__name__)


class PythonProvider(Provider):
    def __init__(self, endpoints: Endpoints, surroundings: Surroundings) -> None:
        self._endpoints, self._surroundings = endpoints, surroundings
        self._business = surroundings.business
        # The business's own, so that a slow system holds up nobody else's. A thread starts only when it is needed.
        self._threads = ThreadPoolExecutor(REMOTE_THREADS, "sayso-provider")
        self._http = HttpClient(None, {})

    def is_idempotent(self, endpoint: str) -> bool:
        return endpoint in self._endpoints.functions and self._endpoints.functions[endpoint].idempotent

    def check(self, schema: Schema) -> list[Problem]:
        folder, rules = self._business.folder, self._business.settings.provider
        problems = [
            Problem(str(folder / "schema.json"), *fault) for fault in mismatches(self._endpoints.functions, schema)
        ]
        for resource in rules.resources if isinstance(rules, Rules) else ():
            if resource not in schema.dimension:
                cause = f'there is no dimension "{resource}"{suggestion(resource, schema.dimension)}'
                problems.append(Problem(str(folder / "business.toml"), "provider.resources", cause))
        return problems

    async def start(self) -> None:
        if self._endpoints.metadata.tables or self._endpoints.migrations:
            await self._surroundings.database.write(self._migrate)
            await self._surroundings.live.catch_up()

    async def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        await self._http.close()

    async def call(self, request: Request) -> Answer:
        if not (function := self._endpoints.functions.get(request.endpoint)):
            raise TurnedAway("unknown_endpoint")
        try:
            typed = function.request.model_validate_json(json.dumps(request.parameters))
        except ValidationError as error:
            return _asked_again(error, request)
        if not function.local:
            return await self._remote(function, typed, request)
        if request.key is None:
            return await self._surroundings.database.read(self._read, function, typed, request)
        answer, catalog_changed = await self._surroundings.database.write(self._write, function, typed, request)
        if catalog_changed:
            await self._surroundings.live.catch_up()
        return answer

    async def look_up(self, request: Request) -> Answer | None:
        return await self._surroundings.database.peek(self._receipt, request)

    async def _remote(self, function: Function, typed: BaseModel, request: Request) -> Answer:
        call = Call(request, self._surroundings, self._http)
        try:
            if iscoroutinefunction(function.run):
                return _answer(await function.run(typed, call))
            returned = await asyncio.get_running_loop().run_in_executor(self._threads, function.run, typed, call)
            return _answer(await returned if isawaitable(returned) else returned)
        except Refusal as refusal:
            return refusal.answer()
        except TurnedAway as error:
            if call.http.may_have_written:
                raise NoAnswer(str(error)) from None
            raise

    def _read(self, connection: Connection, function: Function, typed: BaseModel, request: Request) -> Answer:
        with _read_only(connection):
            try:
                return _answer(function.run(typed, Context(request, self._surroundings, connection)))
            except Refusal as refusal:
                return refusal.answer()

    def _write(
        self, connection: Connection, function: Function, typed: BaseModel, request: Request
    ) -> tuple[Answer, bool]:
        """A refusal gets a receipt too, so that a send that was held up cannot succeed after it."""
        lock_business(connection, self._business.id)
        if earlier := self._receipt(connection, request):
            return earlier, True
        context = Context(request, self._surroundings, connection)
        try:
            with connection.begin_nested():
                answer = _answer(function.run(typed, context))
        except Refusal as refusal:
            answer = refusal.answer()
        except OperationalError:
            raise  # the database's trouble, not the function's: the write is sent again
        except Exception:
            log.exception("%s: %s failed, and wrote nothing", self._business.id, request.endpoint)
            answer = Answer(status="failed", error_code="provider_error")
        receipt = {"business": self._business.id, "write": request.key, "answer": answer.model_dump_json()}
        connection.execute(
            receipts.insert(), receipt | {"created_at": time.time()} | whose(request.actor, context.concerns)
        )
        return answer, context.catalog.changed

    def _receipt(self, connection: Connection, request: Request) -> Answer | None:
        stored = connection.scalar(_RECEIPT, {"business": self._business.id, "write": request.key})
        return Answer.model_validate_json(stored) if stored else None

    def _migrate(self, connection: Connection) -> None:
        id = self._business.id
        lock_business(connection, id)
        for table in self._endpoints.metadata.sorted_tables:
            bring_up_to_date(connection, id, table)
        for name, migration in self._endpoints.migrations.items():
            if claim_migration(connection, id, name):
                request = Request(id, name, name, {}, MIGRATOR, datetime.now(self._business.settings.zone), key=name)
                try:
                    migration(Context(request, self._surroundings, connection))
                except Exception as error:
                    raise SaysoError(f'{id}: the migration "{name}" failed, and changed nothing: {error!r}') from error


def _answer(returned: Any) -> Answer:
    if not isinstance(returned, Answer | None):
        raise TypeError(f"a function returns `sayso.succeeded(...)` or None, not {type(returned).__name__}")
    return returned or Answer(status="succeeded")


def _asked_again(error: ValidationError, request: Request) -> Answer:
    """A request model may be stricter than the schema. The person is asked again for what it refuses."""
    refused = {str(detail["loc"][0]) for detail in error.errors() if detail["loc"]} & request.parameters.keys()
    if refused:
        return Answer(status="needs_input", error_code="invalid_value", data={"missing": sorted(refused)})
    return Answer(status="failed", error_code="invalid_request")


@contextmanager
def _read_only(connection: Connection) -> Iterator[None]:
    """Nothing is written without a yes, so the database itself refuses a read's writes."""
    sqlite = connection.dialect.name == "sqlite"
    connection.exec_driver_sql("PRAGMA query_only=ON" if sqlite else "BEGIN READ ONLY")
    try:
        yield
    finally:
        connection.rollback()
        if sqlite:
            connection.exec_driver_sql("PRAGMA query_only=OFF")
