"""Fits a reply into WhatsApp's messages, buttons and lists."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Any

from rapidfuzz.distance import Prefix

from sayso.channels.port import Body, fitting, pieces, width

TEXT, CARD_BODY = 4096, 1024
BUTTONS, BUTTON_TITLE = 3, 20
ROWS, ROW_TITLE, ROW_DESCRIPTION = 10, 24, 72
Message = dict[str, Any]


def messages(body: Body, list_button: str) -> list[Message]:
    """One message, or more if the text is long. The options come with the last."""
    options = list(body.get("options") or ())[:ROWS]
    texts = pieces(body["text"], TEXT)
    if not options:
        return [_plain(text) for text in texts]
    last = texts.pop() if texts else list_button
    if width(last) > CARD_BODY:
        question = pieces(last.rpartition("\n")[2], CARD_BODY)[-1]
        texts.append(last.removesuffix(question).rstrip())
        last = question
    card = _buttons(options) or _list(options, list_button)
    return [*map(_plain, texts), {"type": "interactive", "interactive": card | {"body": {"text": last}}}]


def template(name: str, language: str, values: Sequence[str], payloads: Sequence[str] = ()) -> Message:
    """Meta refuses a value with a line break or a run of spaces."""
    texts = [{"type": "text", "text": " ".join(value.split())} for value in values]
    buttons = [
        {
            "type": "button",
            "sub_type": "quick_reply",
            "index": str(at),
            "parameters": [{"type": "payload", "payload": p}],
        }
        for at, p in enumerate(payloads)
    ]
    components = [{"type": "body", "parameters": texts}, *buttons]
    return {"type": "template", "template": {"name": name, "language": {"code": language}, "components": components}}


def _plain(text: str) -> Message:
    return {"type": "text", "text": {"body": text}}


def _buttons(options: list[Body]) -> Message | None:
    """Only where every label can be shown whole."""
    labels = {option["label"] for option in options if 0 < width(option["label"]) <= BUTTON_TITLE}
    if not len(labels) == len(options) <= BUTTONS or any(option.get("description") for option in options):
        return None
    buttons = [{"type": "reply", "reply": {"id": option["id"], "title": option["label"]}} for option in options]
    return {"type": "button", "action": {"buttons": buttons}}


def _list(options: list[Body], button: str) -> Message:
    labels = [" ".join(option["label"].split()) for option in options]
    titles = shortened(labels, ROW_TITLE)
    wholes = [
        ", ".join(filter(None, [label if title != label else "", option.get("description")]))
        for option, label, title in zip(options, labels, titles, strict=True)
    ]
    if len(set(titles)) < len(titles) or not all(titles):
        titles = [_clipped(f"{number}. {title}", ROW_TITLE) for number, title in enumerate(titles, start=1)]
    rows = [
        {"id": option["id"], "title": title} | ({"description": description} if description else {})
        for option, title, description in zip(options, titles, shortened(wholes, ROW_DESCRIPTION), strict=True)
    ]
    return {"type": "list", "action": {"button": _clipped(button, BUTTON_TITLE), "sections": [{"rows": rows}]}}


def shortened(labels: Sequence[str], longest: int) -> list[str]:
    """Each label within `longest`, keeping the part where it differs from the one most like it."""
    return [_telling(label, [other for other in labels if other != label], longest) for label in labels]


def _telling(label: str, others: list[str], longest: int) -> str:
    if width(label) <= longest:
        return label
    alike = max((Prefix.similarity(label, other) for other in others), default=0)
    word_ends = label.find(" ", alike + 1) if " " in label[alike + 1 :] else len(label)
    if width(label[:word_ends]) < longest or alike < longest // 3:
        return _clipped(label, longest)
    starts = [at + 1 for at, character in enumerate(label[: alike + 1]) if character == " "]
    fit = list(takewhile(lambda at: width(label[at:]) < longest, reversed(starts)))
    start = fit[-1] if fit else starts[-1] if starts else 0
    if not fit and alike - start > longest // 2:  # they differ late in one long word
        start = alike - longest // 3
    return _clipped(f"…{label[start:]}", longest)


def _clipped(text: str, longest: int) -> str:
    return text if width(text) <= longest else fitting(text, longest - 1).rstrip(" ,") + "…"
