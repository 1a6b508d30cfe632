"""A reply to a summary, cut into the clauses of the grammar."""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise

from sayso.language.consent.grammar import STRANGE, letters, rule, spelled
from sayso.language.consent.slips import apart, meant_by

_AND = letters("and")
_TOKEN = re.compile(r"\b100%|[^\W_]+(?:['-][^\W_]+)*'?|[:;]-?\)|\S")  # a hyphen inside a word is no pause
_PAUSES = frozenset({*",.!;-–—", ":)", ":-)", ";)"})


class Reply:
    """A reply's words, and the ways of cutting them into clauses. No clause runs across punctuation."""

    LONGEST_CLAUSE, LONGEST_MENDED = 14, 20  # words

    def __init__(self, text: str, doing: str, slip: int | None = None) -> None:
        self.text, self.doing, self.slip = text, doing, slip
        self.tokens = [token for token in _TOKEN.finditer(text) if token[0] not in _PAUSES]
        self.words = [spelled(token[0]) for token in self.tokens]
        gaps = enumerate(pairwise(self.tokens), start=1)
        self.pauses = {place for place, (one, next_one) in gaps if text[one.end() : next_one.start()].strip()}
        self.pauses.add(len(self.words))
        self.stretches = list(pairwise([0, *sorted(self.pauses)]))

    def mended(self) -> Iterator["Reply"]:
        """The other readings of a reply that has one strange word. A capital marks a name."""
        if self.words.count(STRANGE) != 1 or len(self.words) > self.LONGEST_MENDED:
            return
        typed = self.tokens[at := self.words.index(STRANGE)]
        if not at or at in self.pauses or typed[0].islower():
            before, after = self.text[: typed.start()], self.text[typed.end() :]
            yield from (Reply(before + two + after, self.doing) for two in apart(typed[0]))
            if len(self.words) > 1:
                yield from (Reply(before + meant + after, self.doing, at) for meant in meant_by(typed[0]))

    def said(self, start: int, end: int) -> str:
        return "".join(self.words[start:end])

    def may_be_an_answer(self) -> bool:
        """Most messages hold a word that no rule has, and no question that it could belong to."""
        said = "".join(self.words)
        return STRANGE not in said or (said[0] != STRANGE and bool(rule("inquiring").search(said)))

    def agreed(self) -> set[int]:
        """How many leading words can be read as a yes. The plainer the yes, the more may stand beside it."""
        places = self.explained("assent", "courtesy", "echo")
        if len(self.words) not in places and (firm := self._first_to_hold("firm")):
            outright = self._first_to_hold("outright")
            loose = {
                start: end
                for start, end in self.stretches
                if self._is("echoed", self.said(start, end))
                or (outright and self._is_harmless(start, end))
                or (self.slip == 0 and end == 1 and self._is("assent", self.words[0]))
            }
            places |= {at for at in self.explained("assent", "chat", "echo", loose) if at >= (outright or firm)}
        contrary = places and rule("contrary", self.doing).search(
            rule("own_echo", self.doing).sub("", "".join(self.words))
        )
        return set() if contrary else places

    def explained(self, needed: str, beside: str, after: str = "", loose: Mapping[int, int] = {}) -> set[int]:
        """How many leading words can be read as one or more `needed` clauses, with others `beside` or `after` them.

        `loose` gives the start and end of stretches that need not be clauses.
        """
        reached = {0: False}  # a place between words, and whether a needed clause came before it
        for start in (at for at in range(len(self.words)) if at in reached):
            if start in loose:
                reached[loose[start]] = reached[start] or self._holds("outright", start, loose[start])
            for end, clause in self._clauses(start):
                if self._is(needed, clause):
                    reached[end] = True
                elif self._is(beside, clause):
                    reached[end] = reached[start] or reached.get(end, False)
                elif after and reached[start] and end in self.pauses and self._is(after, clause):
                    reached[end] = True
        return {place for place, found in reached.items() if found}

    def _first_to_hold(self, kind: str) -> int:
        """Where the first stretch that holds such a clause ends; 0 if none does."""
        return next((end for start, end in self.stretches if self._holds(kind, start, end)), 0)

    def _holds(self, kind: str, start: int, end: int) -> bool:
        return self.slip not in range(start, end) and bool(rule(kind, self.doing).search(self.said(start, end)))

    def _is_harmless(self, start: int, end: int) -> bool:
        """Clause by clause: one repeated pattern would try every way of cutting "all all all…", which takes hours."""
        if not self._holds("approving", start, end) or self._holds("unsettled", start, end):
            return False
        reached = {start}
        for place in (at for at in range(start, end) if at in reached):
            reached |= {stop for stop, clause in self._clauses(place) if self._is("harmless", clause)}
        return end in reached

    def _clauses(self, start: int) -> Iterator[tuple[int, str]]:
        """Each run of words from here, and where it ends. A guessed word needs others to bear it out."""
        clause = ""
        for end, word in enumerate(self.words[start : start + self.LONGEST_CLAUSE], start=start + 1):
            clause += word
            if start != self.slip or len(clause) > 1:
                yield end, clause
            if end in self.pauses:
                break

    def is_just(self, kind: str) -> bool:
        return self._is(kind, "".join(self.words))

    def _is(self, kind: str, clause: str) -> bool:
        return bool(rule(kind, self.doing).fullmatch(clause))

    def may_turn_to_a_question(self, place: int) -> bool:
        """Is the yes complete here? It is not in "please confirm, what is the price?" or "exactly where is it?"."""
        so_far = self.said(0, place)
        ended = place in self.pauses or bool(rule("finished").search(so_far))
        return ended and not rule("checking").search(so_far) and not rule("idiom").search(so_far.removesuffix(_AND))
