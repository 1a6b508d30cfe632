"""A run, told for people and as JUnit XML."""

import json
import re
from collections.abc import Iterator
from itertools import groupby
from textwrap import indent
from xml.etree import ElementTree

from sayso.evaluation.verdicts import Failure, Run, Verdict, changes

LONGEST_LINE = 700
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def _printable(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", text)


def _story(failure: Failure) -> str:
    lines = [f"{failure.place}: {failure.check}: {failure.cause}".removeprefix(": "), ""]
    for turn in failure.conversation:
        lines += [f"{turn.speaker}> {turn.said}", indent(turn.reply, "    ")]
    if failure.trace:
        parts = ((key, part) for key, part in failure.trace.items() if part and key not in ("message", "ms"))
        steps = [f"{key}: {json.dumps(part, ensure_ascii=False)}" for key, part in parts]
        lines += ["", "Trace of that turn:", *(f"    {s[:LONGEST_LINE]}{'…' * (len(s) > LONGEST_LINE)}" for s in steps)]
    return _printable("\n".join(lines).rstrip())


def failure_report(verdict: Verdict, failure: Failure) -> str:
    often = f", in {verdict.attempts - verdict.passes} of {verdict.attempts} attempts" * (verdict.attempts > 1)
    return f"FAILED ({failure.kind}{often}) {_printable(verdict.id)}\n{indent(_story(failure), '  ')}\n"


def closing_lines(run: Run, earlier: Run | None) -> Iterator[str]:
    for heading, ids in changes(earlier, run).items() if earlier else ():
        if ids:
            yield _printable("\n  ".join([f"{heading}: {len(ids)}", *ids]))
    if earlier and not any(changes(earlier, run).values()):
        yield "Nothing has changed since the earlier run."
    yield from run.notes
    if len(run.pass_k) > 1:
        yield ", ".join(f"pass^{k} {share:.3f}" for k, share in run.pass_k.items())
    yield f"Interpretation failures (the wrong outcome or value was read): {run.totals['interpretation']}"
    yield f"Engineering failures (a provider, the gate or the flow went wrong): {run.totals['engineering']}"
    yield f"{run.totals['passed']} passed, {run.failed} failed"


def junit(run: Run) -> bytes:
    root = ElementTree.Element("testsuites", name=run.business, tests=str(len(run.verdicts)), failures=str(run.failed))
    for name, group in groupby(run.verdicts, key=lambda verdict: _printable(verdict.suite)):
        verdicts = list(group)
        counts = {"tests": str(len(verdicts)), "failures": str(sum(bool(v.failure) for v in verdicts)), "errors": "0"}
        suite = ElementTree.SubElement(root, "testsuite", counts, name=name)
        for verdict in verdicts:
            about = {"classname": f"{run.business}.{name}", "name": _printable(verdict.name)}
            case = ElementTree.SubElement(suite, "testcase", about, time=f"{verdict.seconds:.3f}")
            if failure := verdict.failure:
                message = _printable(f"{failure.check}: {failure.cause}")
                ElementTree.SubElement(case, "failure", type=failure.kind, message=message).text = _story(failure)
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, "utf-8", xml_declaration=True))
