"""The SAYSO_ settings, and the objects that are made from them."""

import os
import secrets
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import TYPE_CHECKING

from pydantic import SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict

from sayso.errors import SaysoError
from sayso.models.connect import connect
from sayso.models.reader import Reader
from sayso.runtime.understanding import Understanding
from sayso.storage.database import Database

if TYPE_CHECKING:
    from pydantic_ai.models import Model

KEY_FILE = "api_key"


class Environment(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="SAYSO_", env_ignore_empty=True)
    api_key: SecretStr | None = None
    database_url: SecretStr | None = None
    redis_url: SecretStr | None = None
    model: str | None = None
    model_url: str | None = None
    log_level: str = "warning"

    def language_model(self) -> "Model | None":
        return connect(self.model, self.model_url) if self.model else None

    def understanding(self) -> Understanding:
        model = self.language_model()
        return Understanding(Reader(model) if model else None)

    def open_database(self, data: Path) -> Database:
        return Database.open(data, self.database_url.get_secret_value() if self.database_url else None)

    def operator_key(self, data: Path) -> str:
        key = self.api_key.get_secret_value() if self.api_key else _kept_key(data / KEY_FILE)
        if not key.strip():
            raise SaysoError(f"The operator's key is blank. Set SAYSO_API_KEY, or delete {data / KEY_FILE}.")
        return key.strip()


def _kept_key(file: Path) -> str:
    """Made on first use, readable by its owner alone, and the same for servers that start together."""
    if not file.exists():
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with NamedTemporaryFile("w", dir=file.parent) as draft, suppress(FileExistsError):
            print(secrets.token_urlsafe(32), file=draft, flush=True)
            os.fsync(draft.fileno())
            os.link(draft.name, file)
    return file.read_text(encoding="utf-8")
