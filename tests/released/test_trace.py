"""The released trace opens whole."""

import base64
import json
from dataclasses import astuple

from deskhand.cli.trace import trace
from deskhand.trace.reader import read_trace

CHECKED = '→ check_box "Gift wrap" #6 (p=1.00 c=1.00) — check box "Gift wrap" #6 is on'
CHECK_MS = {"capture": 8, "jev": 22, "act": 131, "total": 161}
ADDED = (
    'check_box "Gift wrap" [checked=on] #6',
    *("table_row #32", 'table_cell "Part" #33', 'table_cell "Bin" #34'),
)
REMOVED = (
    'check_box "Gift wrap" [checked=off] #6',
    *("table_row #9", 'table_cell "Part" #10', 'table_cell "Bin" #11'),
)


def test_every_call_is_read_with_its_answer(released):
    found = read_trace(released / "trace")
    assert found.problems == []
    assert [(call.id, call.time.isoformat(), call.tool) for call in found.calls] == [
        ("0c07cc70-1", "2026-12-31T12:13:43.686192+00:00", "open"),
        ("0c07cc70-2", "2026-12-31T12:13:45.037097+00:00", "step"),
        ("0c07cc70-4", "2026-12-31T12:13:45.327427+00:00", "step"),
        ("51e83c29-1", "2026-12-31T12:13:48.306305+00:00", "spec"),
    ]
    result = {"step": 'check "Gift wrap"', "status": "pass", "detail": CHECKED, "ms": CHECK_MS}
    result |= {"changed": {"added": ADDED, "addedOmitted": 0, "removed": 4}, "jevTokens": 0}
    checked = json.dumps(result, ensure_ascii=False, separators=(",", ":"))
    refused = 'invalid step: unknown step "clik". Did you mean "click"? Nothing was done.'
    spec = {"file": "/tmp/project/terms.yaml", "name": "The terms are generous", "attempt": 0}
    assert {call.answer.image for call in found.calls} == {None}
    assert [astuple(call.answer)[:4] for call in found.calls] == [
        ({"app": "stockroom"}, '{"name":"stockroom","pid":18303,"placeholders":[]}', False, 1330),
        ({"step": {"check": "Gift wrap"}}, checked, False, 283),
        ({"step": {"clik": "[REDACTED]"}}, refused, True, 1),
        (spec, "pass", False, 1444),
    ]


def test_every_step_is_read_with_its_picture(released):
    calls = read_trace(released / "trace").calls
    assert [len(call.steps) for call in calls] == [0, 1, 0, 1]
    passed = {"status": "pass", "replayed": False, "healed": False, "findings": (), "place": ""}
    assert vars(calls[1].steps[0]) == passed | {
        "label": 'check "Gift wrap"',
        "detail": CHECKED,
        "ms": CHECK_MS,
        "route": "accessibility",
        "effect": "confirmed",
        "reasons": (),
        "added": ADDED,
        "removed": REMOVED,
        "screenshot": (released / "trace/0c07cc70-3.png").read_bytes(),
        "outlines": ((9, 125, 82, 21),),
    }
    assert vars(calls[3].steps[0]) == passed | {
        "label": 'expect "The terms sound generous" within "the Terms group"',
        "detail": "p=0.97 after 1 poll(s)",
        "ms": {"capture": 105, "jev": 175, "total": 280},
        "route": "",
        "effect": "",
        "reasons": ("judged by Jev",),
        "added": (),
        "removed": (),
        "screenshot": (released / "trace/51e83c29-2.png").read_bytes(),
        "outlines": (),
    }


def test_the_hosted_judges_traffic_is_read(released):
    calls = read_trace(released / "trace").calls
    assert [len(call.exchanges) for call in calls] == [0, 0, 0, 1]
    (exchange,) = calls[3].exchanges
    assert (exchange.provider, exchange.error) == ("typesafe", None)
    assert exchange.request == json.loads((released / "trace/judge.jsonl").read_bytes())["request"]
    assert exchange.request["state"]["claims"] == ["The terms sound generous"]
    assert exchange.reply == {
        "model": "jev-1.14.0",
        "usage": {"input_tokens": 395, "output_tokens": 10},
        "answers": {"q0": {"type": "noul", "noul": 0.97}},
    }


def test_it_is_rendered_with_all_three_layers_and_both_pictures(released, capsys):
    trace(released / "trace")
    assert capsys.readouterr().err == ""
    page = (released / "trace/report.html").read_text("utf-8")
    for text in ("The terms are generous", "Did you mean", "#6 is on", "Returns are free"):
        assert text in page
    pictures = [file.read_bytes() for file in (released / "trace").glob("*.png")]
    assert [base64.b64encode(png).decode() in page for png in pictures] == [True, True]
