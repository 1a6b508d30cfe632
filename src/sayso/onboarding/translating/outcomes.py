"""The outcomes of a business that takes bookings, from the templates in outcomes.toml."""

import tomllib
from importlib.resources import files
from typing import Any

from sayso.onboarding.plan import Plan
from sayso.onboarding.vocabulary import label_of

WORDS_FOR_A_BOOKING = frozenset({"class", "lesson", "session", "tour", "consultation", "course"})
"""Where services go by one of these, so do their bookings."""


def outcomes(plan: Plan, manages_bookings: bool) -> list[dict[str, Any]]:
    if not plan.asked:
        return []
    templates = tomllib.loads(files(__package__).joinpath("outcomes.toml").read_text(encoding="utf-8"))
    thing = label_of(next(iter(plan.of_kind("service")), plan.asked[0]))
    noun = thing if thing in WORDS_FOR_A_BOOKING else "appointment" if plan.of_kind("staff", "service") else "booking"
    said = {"noun": noun, "nouns": noun + ("es" if noun.endswith("s") else "s"), "a_noun": _with_article(noun)}
    said["a_thing"] = _with_article(thing if noun != "appointment" and thing != "item" else noun)
    chosen = [{"key": id, "type": "dimension"} for id in plan.asked]
    found = []
    for template in templates["outcomes"]:
        chooses, manages = template.pop("chooses", False), template.pop("manages", False)
        if manages_bookings or not manages:
            outcome = _filled(template, said)
            outcome["examples"] = list(dict.fromkeys(outcome["examples"]))
            fields = [field for field in outcome.get("fields", ()) if manages_bookings or field["key"] != "BOOKING"]
            found.append(outcome | {"fields": [*(map(dict, chosen) if chooses else ()), *fields]})
    return found


def _filled(value: Any, said: dict[str, str]) -> Any:
    if isinstance(value, list):
        return [_filled(item, said) for item in value]
    if isinstance(value, dict):
        return {key: _filled(item, said) for key, item in value.items()}
    return value.format_map(said) if isinstance(value, str) else value


def _with_article(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"
