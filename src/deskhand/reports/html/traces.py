"""A trace as a page."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from deskhand.reports.html.page import (
    UNANSWERED,
    ReportEntry,
    ReportPage,
    Section,
    TextBlock,
    render_page,
)
from deskhand.reports.wording import FAILURES, counted
from deskhand.steps.results import Status
from deskhand.trace.lines import DamagedLine, parse_object
from deskhand.trace.pairing import CallPair
from deskhand.trace.reader import SPEC_TOOL, TraceContents, TracedCall


def render(
    trace: TraceContents, pairs: Sequence[CallPair] | None = None, live: bool = False
) -> bytes:
    calls = trace.calls
    facts = [counted(len(calls), "call"), counted(sum(len(call.steps) for call in calls), "step")]
    if calls:
        facts.append(f"from {calls[0].time.date()} {calls[0].time:%H:%M:%S} UTC")
    lost = {pair.ours.id for pair in pairs or () if pair.ours and pair.lost}
    entries = [_entry(call, call.id in lost) for call in calls]
    return render_page(ReportPage("Trace", facts, entries, trace.problems, pairs, live))


def _entry(call: TracedCall, lost: bool) -> ReportEntry:
    status, cause = _outcome(call)
    answer = call.answer
    before = [TextBlock("Arguments", _shown(answer.arguments))] if answer else []
    after = list(_answer_blocks(answer.text)) if answer else []
    if status == UNANSWERED:
        before = [
            TextBlock("No answer", "Arguments are recorded with the answer, so none are known.")
        ]
    title, about = _heading(call)
    return ReportEntry(
        f"call-{call.id}",
        title,
        f"{call.time:%H:%M:%S}  {about}",
        status,
        [
            Section(
                before=before,
                steps=call.steps,
                after=[*after, *_traffic(call)],
                final_screenshot=answer.image if answer else None,
                final_caption="The picture that was sent",
            )
        ],
        ms=answer.ms if answer else None,
        cause=cause,
        warnings=["lost"] if lost else [],
    )


def _heading(call: TracedCall) -> tuple[str, str]:
    arguments = call.answer.arguments if call.answer else {}
    if call.tool == SPEC_TOOL and arguments:
        number = arguments.get("attempt")
        retry = f", attempt {number + 1}" if isinstance(number, int) and number else ""
        return str(arguments.get("name")), f"{arguments.get('file')}{retry}"
    about = json.dumps(arguments, ensure_ascii=False)[:200] if arguments else ""
    return call.tool or "Outside any call", about


def _outcome(call: TracedCall) -> tuple[str, str]:
    answer = call.answer
    if call.tool and not answer:
        return UNANSWERED, "Asked and never answered: it is still running, or Deskhand was ended."
    failure = next((step for step in call.steps if step.status in FAILURES), None)
    cause = ": ".join(filter(None, (failure.label, failure.detail))) if failure else ""
    if answer and call.tool == SPEC_TOOL and answer.text in list(Status):
        return answer.text, cause
    if answer and answer.is_error:
        return Status.ERROR, answer.text[:300]
    return (failure.status if failure else Status.PASS), cause


def _answer_blocks(text: str) -> Iterator[TextBlock]:
    """An answer as it was sent, after each text of several lines that its JSON has escaped."""
    try:
        texts = list(_long_texts(parse_object(text), "Answer"))
    except DamagedLine:
        texts = []
    yield from texts
    yield TextBlock("Answer", text, folded=bool(texts))


def _long_texts(data: Any, title: str) -> Iterator[TextBlock]:
    if isinstance(data, dict | list):
        for key, value in data.items() if isinstance(data, dict) else enumerate(data, 1):
            yield from _long_texts(value, f"{title} › {key}")
    elif isinstance(data, str) and ("\n" in data or "\t" in data):
        yield TextBlock(title, data)


def _traffic(call: TracedCall) -> Iterator[TextBlock]:
    for number, exchange in enumerate(call.exchanges, 1):
        title = f"Judge request {number} to {exchange.provider}"
        yield TextBlock(title, _shown(exchange.request), folded=True)
        if exchange.error is None:
            yield TextBlock(f"Judge reply {number}", _shown(exchange.reply), folded=True)
        else:
            yield TextBlock(f"Judge error {number}", _shown(exchange.error))


def _shown(data: Any) -> str:
    return data if isinstance(data, str) else json.dumps(data, indent=2, ensure_ascii=False)
