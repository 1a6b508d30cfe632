"""Sets of half-open stretches on a line of whole numbers: minutes of a day, or seconds since 1970."""

from collections.abc import Iterable, Sequence

Span = tuple[int, int]


def merged(spans: Iterable[Span]) -> list[Span]:
    """In order, with those that touch or overlap made one."""
    result: list[Span] = []
    for start, end in sorted(spans):
        if result and start <= result[-1][1]:
            result[-1] = (result[-1][0], max(end, result[-1][1]))
        elif start < end:
            result.append((start, end))
    return result


def common(these: Sequence[Span], those: Sequence[Span]) -> list[Span]:
    """What two merged lists share."""
    shared, i, j = [], 0, 0
    while i < len(these) and j < len(those):
        start, end = max(these[i][0], those[j][0]), min(these[i][1], those[j][1])
        if start < end:
            shared.append((start, end))
        i, j = (i + 1, j) if these[i][1] < those[j][1] else (i, j + 1)
    return shared


def without(spans: Iterable[Span], gaps: Iterable[Span]) -> list[Span]:
    kept = merged(spans)
    for low, high in gaps:
        kept = [(a, b) for start, end in kept for a, b in ((start, min(end, low)), (max(start, high), end)) if a < b]
    return kept
