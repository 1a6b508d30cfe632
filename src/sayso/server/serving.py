"""Runs the application, in this process or in several."""

import asyncio
import gc
import logging
import os
import signal
import socket
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import thread_time

import uvicorn
from fastapi import FastAPI

from sayso.business.folder import load_business
from sayso.errors import SaysoError
from sayso.runtime.engine import Engine
from sayso.server.app import create_app
from sayso.server.environment import Environment
from sayso.server.logs import start_logging
from sayso.server.monitoring import SHARED_FOLDER, LogCounter

GRACE_S = 30
YOUNG_OBJECTS = 10_000  # by default the collector would run several times in every turn
OLDEST, LONG_COLLECTION_S = 2, 0.02


def build_app(folders: Sequence[str], data: Path) -> FastAPI:
    gc.disable()  # what is loaded now is here to stay, so the collector would only walk it again and again
    environment = Environment()
    start_logging(environment.log_level)
    logging.getLogger().addHandler(LogCounter(logging.WARNING))
    businesses = [load_business(folder) for folder in folders]
    redis_url = environment.redis_url.get_secret_value() if environment.redis_url else None
    engine = Engine(
        businesses, environment.open_database(data), redis_url=redis_url, understanding=environment.understanding()
    )
    app = create_app(engine, environment.operator_key(data))
    gc.freeze()
    gc.set_threshold(YOUNG_OBJECTS)
    gc.enable()
    gc.callbacks.append(_LongLived())
    return app


class _LongLived:
    """Catalogs and indexes that come later are set aside too, once walking them has held up the turns."""

    _began = 0.0

    def __call__(self, phase: str, collection: dict[str, int]) -> None:
        if collection["generation"] == OLDEST:
            if phase == "stop" and thread_time() - self._began > LONG_COLLECTION_S:
                gc.freeze()
            self._began = thread_time()


def serve(
    folders: Sequence[str], data: Path, host: str, port: int, workers: int, ready: Callable[[Engine, str], None]
) -> None:
    """`ready` is given the engine and the server's address, just before it serves."""
    with closing(_bind(host, port)) as listener, suppress(KeyboardInterrupt):
        app = build_app(folders, data)
        engine: Engine = app.state.engine
        address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        config = partial(
            uvicorn.Config,
            log_config=None,
            access_log=False,
            server_header=False,
            timeout_graceful_shutdown=GRACE_S,
        )
        if workers == 1:
            server = uvicorn.Server(config(app, lifespan="off"))
            with asyncio.Runner(loop_factory=server.config.get_loop_factory()) as runner, closing(engine.database):
                runner.run(_run(app, server, listener, partial(ready, engine, address)))
            return
        # The files are checked and taken in once, here. Each worker then loads what is stored.
        ready(engine, address)
        engine.database.close()
        del app, engine
        gc.unfreeze()
        gc.collect()
        from uvicorn.supervisors import Multiprocess

        shared = config(
            partial(build_app, folders, data), factory=True, workers=workers, timeout_worker_healthcheck=120
        )
        with TemporaryDirectory(prefix="sayso-metrics-") as os.environ[SHARED_FOLDER]:
            Multiprocess(shared, sockets=[listener]).run()


async def _run(app: FastAPI, server: uvicorn.Server, listener: socket.socket, ready: Callable[[], None]) -> None:
    """The lifespan runs outside uvicorn, which would show a mistake in a business's files as a traceback."""
    # uvicorn raises the signal again once it has stopped, which would end the process before the database is closed.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    with server.capture_signals():
        async with app.router.lifespan_context(app):
            ready()
            await server.serve([listener])


def _bind(host: str, port: int) -> socket.socket:
    """Bound at once, so that a port in use is reported before a long load; it listens only when ready."""
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((host, port))
    except OSError as error:
        listener.close()
        raise SaysoError(
            f"Cannot listen on {host}:{port}: {error.strerror}. Choose another --port or --host."
        ) from None
    return listener
