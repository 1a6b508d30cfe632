"""Liveness, readiness and Prometheus metrics. No label comes from what a caller sent."""

import asyncio
import logging
import os
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache

from fastapi import APIRouter, Request, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CollectorRegistry, Counter, Histogram, Metric, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.exposition import CONTENT_TYPE_PLAIN_0_0_4
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector
from sqlalchemy import Connection, func, select
from sqlalchemy.exc import DBAPIError
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sayso.channels.api_access import engine_of, is_operator
from sayso.channels.tables import inbound
from sayso.errors import Refused
from sayso.runtime.messages import Reply
from sayso.storage.catalog import total_sequence
from sayso.storage.tables import inbox, outbox, writes

SHARED_FOLDER = "PROMETHEUS_MULTIPROC_DIR"
"""Where workers keep their counts, so that any one of them can report them all."""
READY_WITHIN_S = 2
_SECONDS = (0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30)
_METHODS = frozenset({"GET", "HEAD", "POST", "OPTIONS"})
_OWN = CollectorRegistry()


def _counter(name: str, about: str, *labels: str) -> Callable[..., Counter]:
    return cache(Counter(name, about, labels, registry=_OWN).labels)


def _timer(name: str, about: str, *labels: str) -> Callable[..., Histogram]:
    return cache(Histogram(name, about, labels, registry=_OWN, buckets=_SECONDS).labels)


_requests = _timer("sayso_request_seconds", "HTTP requests.", "method", "route", "status")
_turns = _counter("sayso_turns", "Turns, not counting repeats.", "business", "channel")
_turn_times = _timer("sayso_turn_seconds", "Turns, by what the reply asks for.", "next_action")
_results = _timer("sayso_result_seconds", "Reads and writes that replies reported, and the provider's time.", "status")
_model_calls = _counter("sayso_model_calls", "Attempts to ask a language model.", "business")
_logged = _counter("sayso_logged", "Warnings and errors in the log.", "level")
router = APIRouter(tags=["server"])
log = logging.getLogger(__name__)


@router.get("/healthz")
async def health() -> dict[str, str]:
    """It answers once every business is ready, and for as long as the process is well."""
    return {"status": "ok"}


@router.get("/readyz", responses={503: {"description": "The database cannot be reached"}})
async def readiness(request: Request) -> dict[str, str]:
    """Whether a turn could be taken now. Redis is not needed for that."""
    try:
        await asyncio.wait_for(engine_of(request).database.read(total_sequence), READY_WITHIN_S)
    except TimeoutError:
        raise Refused(503, "The database is slow to answer.") from None
    return {"status": "ok"}


@router.get("/metrics", response_class=PlainTextResponse, openapi_extra={"security": [{"bearer": []}]})
async def metrics(request: Request) -> Response:
    """In Prometheus's text format. It needs the operator's key."""
    if not is_operator(request):
        raise Refused(401, "Send the operator's key as `Authorization: Bearer …`.")
    try:
        backlog = await asyncio.wait_for(engine_of(request).database.read(_backlog), READY_WITHIN_S)
    except (DBAPIError, TimeoutError):  # when the rest is needed most
        backlog = []
    up = GaugeMetricFamily("sayso_database_up", "Whether the database answered.", bool(backlog))
    return Response(
        await asyncio.to_thread(generate_latest, _Report([up, *backlog])), media_type=CONTENT_TYPE_PLAIN_0_0_4
    )


@dataclass
class _Report(Collector):
    gauges: list[Metric]

    def collect(self) -> Iterable[Metric]:
        shared = os.environ.get(SHARED_FOLDER)
        counted = MultiProcessCollector(None, shared) if shared else _OWN  # type: ignore[no-untyped-call]
        return [*counted.collect(), *self.gauges]


def _backlog(connection: Connection) -> list[Metric]:
    """Read from the database, so every replica reports the same."""
    items = GaugeMetricFamily("sayso_inbox_items", "What waits for a person.", labels=["business", "kind"])
    by_kind = inbox.c.business, inbox.c.kind
    waiting = select(*by_kind, func.count()).where(inbox.c.closed_at.is_(None)).group_by(*by_kind)
    for business, kind, count in connection.execute(waiting):
        items.add_metric([business, kind], count)
    late = GaugeMetricFamily("sayso_overdue_seconds", "How late the oldest due work is.", labels=["work"])
    for table in (writes, inbound, outbox):
        due_at = connection.scalar(select(func.min(table.c.due_at)).where(table.c.due_at.is_not(None)))
        late.add_metric([table.name], max(0, time.time() - due_at) if due_at else 0)
    return [items, late]


def count_turn(business: str, channel: str, reply: Reply, seconds: float) -> None:
    _turns(business, channel).inc()
    _turn_times(reply["next_action"]).observe(seconds)
    for result in reply["results"]:
        _results(result["status"]).observe(result["ms"] / 1000)
    if reply["model_calls"]:
        _model_calls(business).inc(reply["model_calls"])


class LogCounter(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        _logged(record.levelname.lower()).inc()


class Timing:
    """A request is known by its route's pattern, since its path may hold a phone number or a token."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        began, status = time.perf_counter(), 500

        async def sending(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await self._app(scope, receive, sending)
        finally:
            seconds, route = time.perf_counter() - began, getattr(scope.get("route"), "path", "other")
            method = scope["method"] if scope["method"] in _METHODS else "other"
            _requests(method, route, status).observe(seconds)
            if log.isEnabledFor(logging.INFO):
                fields = {"method": method, "route": route, "status": status, "ms": round(1000 * seconds, 2)}
                log.info("request", extra={"fields": fields})
