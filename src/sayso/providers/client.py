"""Sends JSON to a business's system, and tells a send that did nothing from one whose fate is unknown."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from msgspec.json import encode
from pydantic import SecretStr
from yarl import URL

from sayso.providers.port import NoAnswer, TurnedAway

if TYPE_CHECKING:
    import aiohttp

LARGEST_ANSWER = 5_000_000
# Shorter than common servers keep an idle connection: a write sent as they hang up would have no clear answer.
KEEP_ALIVE_S = 1.5


class Rejected(TurnedAway):
    """A 4xx. The server's own words stay in `body`: they are not for customers or the log."""

    def __init__(self, status: int, body: bytes = b"") -> None:
        super().__init__(f"http_{status}")
        self.status, self.body = status, body


class HttpClient:
    """Each business has connections of its own, so that a slow system holds up nobody else's."""

    def __init__(self, token: SecretStr | None, headers: Mapping[str, str], timeout_s: float | None = None) -> None:
        self._headers = {**headers, **({"Authorization": f"Bearer {token.get_secret_value()}"} if token else {})}
        self._timeout_s = timeout_s
        self._session: aiohttp.ClientSession | None = None

    async def send(self, method: str, url: URL | str, body: Any, headers: Mapping[str, str] | None) -> bytearray:
        """The body of a 2xx answer. Raises NoAnswer or TurnedAway."""
        import aiohttp  # slow to import, and a business that keeps to the diary never sends

        self._session = self._session or aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(keepalive_timeout=KEEP_ALIVE_S),
            headers=self._headers,
            json_serialize_bytes=encode,
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(total=self._timeout_s),
        )
        try:
            async with self._session.request(method, url, json=body, headers=headers, allow_redirects=False) as answer:
                return await _content(answer)
        except aiohttp.ClientConnectorError:
            raise TurnedAway("provider_unreachable") from None
        except aiohttp.ClientError:
            raise NoAnswer("connection_lost") from None

    async def close(self) -> None:
        if self._session:
            await self._session.close()


async def _content(answer: "aiohttp.ClientResponse") -> bytearray:
    if answer.status // 100 not in (2, 4):
        raise NoAnswer(f"http_{answer.status}")
    content = bytearray()
    async for chunk in answer.content.iter_any():
        content += chunk
        if len(content) > LARGEST_ANSWER:
            raise NoAnswer("answer_too_large")
    if answer.status >= 400:
        raise Rejected(answer.status, bytes(content))
    return content
