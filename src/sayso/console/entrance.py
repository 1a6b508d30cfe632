"""Signing in and out, and the files that every page loads."""

import secrets
from pathlib import Path

from fastapi import Request, Response
from fastapi.staticfiles import StaticFiles

from sayso.channels.api_access import engine_of
from sayso.console.desk import COOKIE, Signed, csrf_token, sent_values
from sayso.console.passes import end_session, session_holder, start_session
from sayso.console.rendering import ROOT, redirect, render, url
from sayso.console.routing import pages

VISITOR_COOKIE = "sayso_sign_in"  # ties the form to this browser before there is a session
router = pages()
_files = StaticFiles(directory=Path(__file__).parent / "static")


@router.get("")
async def home(desk: Signed) -> Response:
    return redirect(url("diary" if desk.has("diary") else "assistant"))


@router.get("/static/{name}")
async def static(request: Request, name: str) -> Response:
    response = await _files.get_response(name, request.scope)
    response.headers["Cache-Control"] = "no-cache"
    return response


@router.get("/sign-in")
async def show_sign_in(request: Request) -> Response:
    """A link is used up by the form that this shows, so a mail scanner or a preview that fetches it does no harm."""
    return _form(request, 200, link=request.query_params.get("link"), next=request.query_params.get("next", ""))


@router.post("/sign-in")
async def sign_in(request: Request) -> Response:
    values, engine = await sent_values(request, request.cookies.get(VISITOR_COOKIE, "")), engine_of(request)
    link, wanted, earlier = values.get("link", ""), values.get("next", ""), request.cookies.get(COOKIE, "")
    secret = await engine.database.write(start_session, values.get("token", "").strip(), link)
    holder = await engine.database.peek(session_holder, secret or (earlier if link else ""))
    if not holder or holder[0] not in engine.tenants:
        trouble = "That link has been used, or has expired." if link else "That is not a staff token for this server."
        return _form(request, 403, trouble=trouble, next=wanted)
    response = redirect(wanted if wanted.startswith(f"{ROOT}/") else ROOT)
    if secret:
        await engine.database.write(end_session, earlier)
        _set_cookie(request, response, COOKIE, secret)
    return response


@router.post("/sign-out")
async def sign_out(desk: Signed) -> Response:
    await desk.database.write(end_session, desk.request.cookies[COOKIE])
    response = redirect(url("sign-in"))
    response.delete_cookie(COOKIE, ROOT)
    return response


def _form(request: Request, status: int, **values: object) -> Response:
    secret = request.cookies.get(VISITOR_COOKIE) or secrets.token_urlsafe(32)
    response = render("sign_in", status, csrf=csrf_token(secret), **values)
    _set_cookie(request, response, VISITOR_COOKIE, secret)
    return response


def _set_cookie(request: Request, response: Response, name: str, value: str) -> None:
    # Behind a proxy that ends TLS, only the browser's Origin is sure to say that the page came over it.
    secure = request.url.scheme == "https" or request.headers.get("origin", "").startswith("https:")
    response.set_cookie(name, value, path=ROOT, secure=secure, httponly=True, samesite="lax")
