"""Takes a turn's request straight to its route, past the router and its dependencies."""

import re

from fastapi import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from sayso.channels.api_conversations import router, send_message
from sayso.server.problems import EXPECTED, explain_error

_TURN = re.compile(r"/v1/businesses/(?P<business>[^/]+)/conversations/(?P<conversation>[^/]+)/messages")
_ROUTE = next(route for route in router.routes if getattr(route, "endpoint", None) is send_message)


class Shortcut:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "POST" or not (path := _TURN.fullmatch(scope["path"])):
            await self._app(scope, receive, send)
            return
        scope["path_params"], scope["route"] = path.groupdict(), _ROUTE
        request = Request(scope, receive)
        try:
            response = await send_message(request)
        except EXPECTED as error:
            response = await explain_error(request, error)
        await response(scope, receive, send)
