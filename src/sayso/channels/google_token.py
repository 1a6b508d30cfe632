"""Verifies the token that Google signs a Pub/Sub push with."""

import asyncio
import logging
import time

import aiohttp
import jwt

from sayso.business.settings import PubSub
from sayso.errors import Refused

ISSUERS = ("accounts.google.com", "https://accounts.google.com")
KEYS_LAST_S, BETWEEN_FETCHES_S, FETCH_TIMEOUT_S, CLOCK_SKEW_S = 3600, 10, 5, 60
log = logging.getLogger(__name__)


class GoogleKeys:
    """Signing keys by id. Tokens with made-up ids cannot make it fetch more than once in a while."""

    def __init__(self, url: str) -> None:
        self._url, self._lock = url, asyncio.Lock()
        self._keys: dict[str | None, jwt.PyJWK] = {}
        self._fetched = self._tried = float("-inf")

    async def get(self, id: str) -> jwt.PyJWK | None:
        async with self._lock:
            wanted = id not in self._keys or time.monotonic() > self._fetched + KEYS_LAST_S
            if wanted and time.monotonic() > self._tried + BETWEEN_FETCHES_S:
                await self._fetch()
        return self._keys.get(id)

    async def _fetch(self) -> None:
        try:
            async with aiohttp.request("GET", self._url, timeout=aiohttp.ClientTimeout(FETCH_TIMEOUT_S)) as response:
                self._keys = {key.key_id: key for key in jwt.PyJWKSet.from_dict(await response.json()).keys}
            self._fetched = time.monotonic()
        except (aiohttp.ClientError, TimeoutError, ValueError, jwt.PyJWTError) as error:
            log.warning("The keys at %s cannot be read: %r", self._url, error)
        self._tried = time.monotonic()


async def verify(token: str, settings: PubSub, keys: GoogleKeys) -> None:
    """Anyone's service account can get a token for this audience, so the account is checked too."""
    try:
        claimed = jwt.decode(token, options={"verify_signature": False})
        is_ours = claimed.get("email") == settings.service_account and claimed.get("email_verified") is True
        if is_ours and (key := await keys.get(jwt.get_unverified_header(token).get("kid", ""))):
            jwt.decode(
                token,
                key,
                algorithms=["RS256"],
                audience=settings.audience,
                issuer=ISSUERS,
                leeway=CLOCK_SKEW_S,
                options={"require": ["exp"]},
            )
            return
    except jwt.PyJWTError:
        pass
    raise Refused(401, "The token is neither the operator's key nor one that Google signed for this subscription.")
