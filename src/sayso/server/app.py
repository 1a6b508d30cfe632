"""The web application, put together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI

from sayso.channels import api_catalog, api_conversations, api_inbox, bookings, phones, pubsub
from sayso.channels.web import routes as web_chat
from sayso.console import app as console
from sayso.runtime.engine import Engine
from sayso.server import monitoring
from sayso.server.problems import DESCRIBED, handle_errors
from sayso.server.shortcut import Shortcut

ROUTERS = [
    api_conversations.router,
    api_catalog.router,
    api_inbox.router,
    bookings.router,
    pubsub.router,
    phones.router,
    web_chat.router,
    console.router,
    monitoring.router,
]
"""A router's own `lifespan` runs while the engine does: start its due work there, with `engine.background.every`."""


class App(FastAPI):
    def openapi(self) -> dict[str, Any]:
        document = super().openapi()
        document.setdefault("components", {})["securitySchemes"] = {"bearer": {"type": "http", "scheme": "bearer"}}
        for path, operations in document["paths"].items():
            for operation in operations.values() if path.startswith("/v1/") else ():
                operation.setdefault("security", [{"bearer": []}])
        return document


def create_app(engine: Engine, api_key: str) -> FastAPI:
    """The application starts the engine, and closes it."""

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        await engine.start()
        try:
            yield
        finally:
            await engine.close()

    app = App(
        title="Sayso",
        version=version("sayso"),
        lifespan=lifespan,
        responses=DESCRIBED,
        docs_url=None,  # those pages load scripts from another host
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False},
    )
    app.state.engine, app.state.api_key = engine, api_key
    handle_errors(app)
    app.add_middleware(Shortcut)
    app.add_middleware(monitoring.Timing)
    engine.after_turn.append(monitoring.count_turn)
    for router in ROUTERS:
        app.include_router(router)
    return app
