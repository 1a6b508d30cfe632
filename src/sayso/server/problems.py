"""Every error leaves as an RFC 9457 problem document."""

import logging
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from sqlalchemy.exc import InterfaceError, OperationalError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from sayso.errors import Refused

MEDIA_TYPE = "application/problem+json"
LONGEST_DETAIL = 1000
EXPECTED = (Refused, HTTPException, RequestValidationError, ClientDisconnect, OperationalError, InterfaceError)
_KEYS = {"type": "string", "title": "string", "status": "integer", "detail": "string"}
_SCHEMA = {"type": "object", "properties": {key: {"type": kind} for key, kind in _KEYS.items()}, "required": [*_KEYS]}
DESCRIBED: dict[int | str, dict[str, Any]] = {
    "4XX": {"description": "Refused, and nothing has changed", "content": {MEDIA_TYPE: {"schema": _SCHEMA}}}
}
log = logging.getLogger(__name__)


def problem(status: int, detail: str, headers: Mapping[str, str] | None = None) -> JSONResponse:
    body = {"type": "about:blank", "title": HTTPStatus(status).phrase, "status": status}
    challenge = {"WWW-Authenticate": "Bearer"} if status == HTTPStatus.UNAUTHORIZED else {}
    return JSONResponse(body | {"detail": detail[:LONGEST_DETAIL]}, status, challenge | dict(headers or {}), MEDIA_TYPE)


def handle_errors(app: FastAPI) -> None:
    for kind in (*EXPECTED, Exception):
        app.add_exception_handler(kind, explain_error)


async def explain_error(_: Request, error: Exception) -> JSONResponse:
    match error:
        case Refused():
            return problem(error.status, str(error))
        case HTTPException():
            return problem(error.status_code, str(error.detail), error.headers)
        case RequestValidationError():
            return problem(422, "; ".join(f"{detail['loc'][-1]}: {detail['msg']}" for detail in error.errors()))
        case ClientDisconnect():
            return problem(400, "The body was cut short.")
        case OperationalError() | InterfaceError():
            log.error("the database cannot be reached: %s", str(error.orig).partition("\n")[0])
            return problem(503, "The database cannot be reached. Send the same request again.", {"Retry-After": "1"})
    return problem(500, "Something went wrong in Sayso. It is safe to send the same request again.")
