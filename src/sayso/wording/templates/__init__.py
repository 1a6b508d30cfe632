"""Every sentence that the engine can say. A business overrides any of them under [templates]."""

import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from string import Formatter

from sayso.errors import Problem
from sayso.schema.problems import suggestion

MANNERS = frozenset({"plural", "the", "title", "lower", "or", "words"})
_KINDS = ("book", "reserve", "purchase", "lead", "change", "cancel")


@cache
def defaults() -> dict[str, str]:
    texts = [file.read_text(encoding="utf-8") for file in files(__name__).iterdir() if file.name.endswith(".toml")]
    return {name: template for text in texts for name, template in tomllib.loads(text).items()}


def check_overrides(overrides: Mapping[str, str]) -> list[Problem]:
    causes = {name: _fault(name, template) for name, template in overrides.items()}
    return [Problem("business.toml", f"templates.{name}", cause) for name, cause in causes.items() if cause]


def _fault(name: str, template: str) -> str | None:
    general, _, kind = name.rpartition("_")
    if kind in _KINDS and general in defaults():
        default = defaults()[general] + defaults().get(name, "")
    elif name in defaults() or name.startswith("failed_"):
        default = defaults().get(name, "")
    else:
        return f"there is no such template{suggestion(name, defaults())}"
    allowed = {"business", *(key for _, key, _, _ in Formatter().parse(default) if key)}
    allowed |= {"title", "details"} if name.startswith("receipt_") else set()
    try:
        used = [
            (key, manner, conversion) for _, key, manner, conversion in Formatter().parse(template) if key is not None
        ]
    except ValueError as error:
        return f"{error}; write a brace twice to show it"
    for key, manner, conversion in used:
        if key not in allowed or conversion:
            return f"{{{key}}} is not one of its placeholders: {', '.join(sorted(allowed))}"
        if manner and not MANNERS.issuperset(manner.split(",")):
            return f'"{manner}" is not one of {", ".join(sorted(MANNERS))}'
    return None
