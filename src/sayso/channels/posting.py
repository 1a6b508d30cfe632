"""Posts to the services that carry messages."""

import json
from typing import Any

import aiohttp

from sayso.channels.port import NotSent, storable

TIMEOUT_S, LARGEST_ANSWER = 20, 65_536


class Poster:
    def __init__(self) -> None:
        self._session: aiohttp.ClientSession | None = None

    async def post(self, service: str, url: str, **request: Any) -> tuple[int, dict[str, Any]]:
        """The status, and the answer if it is a JSON object."""
        self._session = self._session or aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0),  # the outbox has limits of its own, for each business
            timeout=aiohttp.ClientTimeout(TIMEOUT_S),
            cookie_jar=aiohttp.DummyCookieJar(),
        )
        try:
            async with self._session.post(url, allow_redirects=False, **request) as response:
                content = b""
                while chunk := await response.content.read(LARGEST_ANSWER - len(content)):
                    content += chunk
        except aiohttp.ClientConnectorError:
            raise NotSent(f"{service} could not be reached", "passing") from None
        except (aiohttp.ClientError, TimeoutError):
            raise NotSent(f"{service} did not answer, so it may or may not have gone", "passing") from None
        try:
            answer = json.loads(content)
        except ValueError:
            answer = None
        return response.status, answer if isinstance(answer, dict) else {}

    async def close(self) -> None:
        if self._session:
            await self._session.close()


def is_passing(status: int) -> bool:
    return status in (408, 429) or status >= 500


def cause(service: str, status: int, error: dict[str, Any]) -> str:
    said = storable(str(error.get("message") or "It was refused"))[:300]
    return f"{said} ({service} error {error.get('code', f'HTTP {status}')})"
