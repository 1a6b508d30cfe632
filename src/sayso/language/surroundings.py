"""What the words around a value say about which blank it is for."""

from sayso.language.blanks import Blank, Direction
from sayso.language.english import CLASSES, DIRECTION, GRAMMAR, Terms, senses
from sayso.language.message import Message, Span, Token
from sayso.matching.words import words

BEFORE, AFTER = 7, 3


class Surroundings:
    def __init__(self, message: Message, part: range, span: Span) -> None:
        self.message, self.span = message, span
        self.before = _before(message, part, span)
        """Nearest first."""
        self.after = _after(message, part, span)
        self.previous = message.word(span.first - 1)

    def nearness(self, terms: Terms, after: bool = True) -> float:
        sides = (self.before, self.after if after else [])
        return max((t.weight_in(terms) * (1 - 0.1 * far) for side in sides for far, t in enumerate(side)), default=0)

    def names(self, blank: Blank) -> bool:
        """Whether the blank's label, if it is of several words, was said in full."""
        label = " ".join(words(blank.field.title))
        return " " in label and f" {label} " in " {} ".format(" ".join(token.word for token in reversed(self.before)))

    def direction(self, rivals: dict[Blank, Terms]) -> Direction | None:
        """Which way the nearest pointing word points. `rivals` has what sets each of the like blanks apart."""
        kind = "time" if self.span.kind == "when" else "place"
        said = [token.word for token in self.before]
        for far, token in enumerate(self.before):
            earlier = said[far + 1] if far + 1 < len(said) else ""
            named = [blank for blank, terms in rivals.items() if token.weight_in(terms) >= 0.7]
            if token.word == "to" and not self._points_to(far, kind):
                continue
            if kind == "time" and token.word == "in" and earlier.startswith("check"):
                return "from"
            if (
                kind == "place"
                and token.word == "for"
                and not far
                and earlier in DIRECTION["place_from"] | DIRECTION["place_to"]
            ):
                return "to"
            if kind == "time" and len(named) == 1 and token.word not in GRAMMAR:
                return named[0].direction
            if token.word in DIRECTION[f"{kind}_from"]:
                return "from"
            if token.word in DIRECTION[f"{kind}_to"]:
                return "to"
        return "from" if kind == "place" and DIRECTION["place_own"].intersection(said[:2]) else None

    def _points_to(self, far: int, kind: str) -> bool:
        """Not the "to" of "to leave", nor that of "change the start to"."""
        between = self.message.tokens[self.message.tokens.index(self.before[far]) + 1 : self.span.first]
        if any("#change" in senses(token.word) for token in self.before[far:]):
            return False
        if kind == "time":
            return not between and not any({"#day", "#time"}.intersection(senses(t.word)) for t in self.before[1:2])
        return all(
            token.span or token.word in CLASSES["determiner"] | {"one", "of"} or token.word.endswith("s")
            for token in between
        )


def _before(message: Message, part: range, span: Span) -> list[Token]:
    """Within the clause, and not past another value of its kind."""
    found: list[Token] = []
    for at in range(span.first - 1, max(span.first - BEFORE, part.start) - 1, -1):
        token = message.tokens[at]
        other_clause = token.sentence != message.tokens[span.first].sentence or (token.word == "and" and found)
        if other_clause or (token.span and token.span.kind == span.kind):
            break
        if not token.span:
            found.append(token)
    return found


def _after(message: Message, part: range, span: Span) -> list[Token]:
    found: list[Token] = []
    for at in range(span.last + 1, min(span.last + 1 + AFTER, part.stop)):
        if not message.joins(at) or message.word(at) in CLASSES["ends_noun"]:
            break
        found.append(message.tokens[at])
    return found
