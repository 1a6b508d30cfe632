"""Builds the language model that SAYSO_MODEL and SAYSO_MODEL_URL name. One call to it is one request."""

import os
from typing import TYPE_CHECKING, Any

from sayso.errors import SaysoError

if TYPE_CHECKING:
    from pydantic_ai.models import Model


def settings_with(**more: Any) -> Any:
    """For any request to a model. OpenAI keeps what it is sent unless it is told not to."""
    return {"openai_store": False, **more}


def keep_quiet() -> None:
    """Left to itself, pydantic-ai prints a banner and asks its maker's server daily for the latest version."""
    os.environ.setdefault("PYDANTIC_AI_NO_BANNER", "1")
    os.environ.setdefault("PYDANTIC_AI_NO_VERSION_CHECK", "1")


def connect(name: str, url: str | None = None) -> "Model":
    """`name` is `provider:name`. With `url`, an `openai:` model is on that Chat Completions server."""
    keep_quiet()
    provider, _, model_name = name.partition(":")
    if not model_name:
        raise SaysoError(f'SAYSO_MODEL is "{name}"; write it as provider:name.')
    if url and provider != "openai":
        raise SaysoError("SAYSO_MODEL_URL goes with a SAYSO_MODEL that starts with openai:.")
    if url and not url.startswith(("http://", "https://")):
        raise SaysoError("SAYSO_MODEL_URL must start with http:// or https://, as in http://127.0.0.1:8080/v1.")
    try:
        from pydantic_ai.exceptions import UserError
        from pydantic_ai.models import infer_model

        try:
            model = _chat_completions(model_name, url) if url else infer_model(name)
        except (UserError, ValueError) as error:
            raise SaysoError(f"SAYSO_MODEL cannot be used: {error}") from None
    except ImportError:
        raise SaysoError(
            f"SAYSO_MODEL needs the library for {provider}. In Sayso's checkout, run: pip install '.[model]'"
        ) from None
    if hasattr(client := getattr(model, "client", None), "max_retries"):
        setattr(client, "max_retries", 0)  # noqa: B010 (each vendor's client has a type of its own)
    return model


def _chat_completions(name: str, url: str) -> "Model":
    """The server holds its output to a JSON schema, since local models seldom know about tools."""
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.profiles.openai import OpenAIModelProfile
    from pydantic_ai.providers.openai import OpenAIProvider

    profile = OpenAIModelProfile(
        default_structured_output_mode="native",
        supports_json_schema_output=True,
        openai_unsupported_model_settings=("openai_store",),
    )
    return OpenAIChatModel(name, provider=OpenAIProvider(base_url=url), profile=profile)
