"""What every route of the console has in common: its headers, and how it refuses."""

from collections.abc import Callable, Coroutine
from http import HTTPStatus
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.routing import APIRoute

from sayso.console.desk import SignedOut
from sayso.console.rendering import ROOT, redirect, render, url
from sayso.errors import Refused

HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff", "Referrer-Policy": "same-origin"}
_TITLES = {HTTPStatus.FORBIDDEN: "Not allowed", HTTPStatus.NOT_FOUND: "Not found"}


class PageRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def guarded(request: Request) -> Response:
            try:
                response = await handle(request)
            except SignedOut:
                wanted = f"{request.url.path}?{request.url.query}".rstrip("?") if request.method == "GET" else None
                response = redirect(url("sign-in", next=wanted))
            except Refused as refusal:
                response = await _explained(request, refusal)
            for name, value in HEADERS.items():
                response.headers.setdefault(name, value)
            return response

        return guarded


def pages(section: str = "") -> APIRouter:
    return APIRouter(prefix=f"{ROOT}/{section}".rstrip("/"), route_class=PageRoute, include_in_schema=False)


async def _explained(request: Request, refusal: Refused) -> Response:
    about = {"title": _TITLES.get(HTTPStatus(refusal.status), "That did not work"), "cause": str(refusal)}
    if desk := getattr(request.state, "desk", None):
        desk.shown.clear()
        response: Response = await desk.page("refused", refusal.status, **about)
        return response
    return render("refused", refusal.status, **about)
