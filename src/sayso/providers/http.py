"""A business's own system, over HTTP."""

import json

import aiohttp
from pydantic import ValidationError

from sayso.business.provider_settings import HttpSettings
from sayso.operations.request import Answer, Request
from sayso.providers.port import NoAnswer, Provider, TurnedAway

LARGEST_ANSWER = 5_000_000
# Shorter than common servers keep an idle connection: a write sent as they hang up would have no clear answer.
KEEP_ALIVE_S = 1.5


class HttpProvider(Provider):
    def __init__(self, settings: HttpSettings) -> None:
        self._settings = settings
        self._session: aiohttp.ClientSession | None = None

    def is_idempotent(self, endpoint: str) -> bool:
        return self._settings.idempotent

    async def call(self, request: Request) -> Answer:
        try:
            return Answer.model_validate_json(await self._post(request))
        except aiohttp.ClientConnectorError:
            raise TurnedAway("provider_unreachable") from None
        except aiohttp.ClientError:
            raise NoAnswer("connection_lost") from None
        except ValidationError:
            raise NoAnswer("bad_answer") from None

    async def close(self) -> None:
        if self._session:
            await self._session.close()

    async def _post(self, request: Request) -> bytearray:
        body = {
            "business": request.business,
            "outcome": request.outcome,
            "parameters": request.parameters,
            "actor": {"id": request.actor.id, "kind": request.actor.kind},
        }
        self._session = self._session or self._open()
        async with self._session.post(
            f"{self._settings.url}/{request.endpoint}",
            data=json.dumps(body).encode(),
            headers={"Idempotency-Key": request.key} if request.key else None,
            allow_redirects=False,
        ) as response:
            if not 200 <= response.status < 300:
                raise (TurnedAway if 400 <= response.status < 500 else NoAnswer)(f"http_{response.status}")
            content = bytearray()
            async for chunk in response.content.iter_any():
                content += chunk
                if len(content) > LARGEST_ANSWER:
                    raise NoAnswer("answer_too_large")
            return content

    def _open(self) -> aiohttp.ClientSession:
        """Each business has connections of its own, so that a slow system holds up nobody else's."""
        token = self._settings.token
        authorization = {"Authorization": f"Bearer {token.get_secret_value()}"} if token else {}
        return aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(keepalive_timeout=KEEP_ALIVE_S),
            headers={"Content-Type": "application/json"} | authorization,
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(),  # the engine keeps the time
        )
