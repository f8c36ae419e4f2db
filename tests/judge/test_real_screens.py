import asyncio
import json
import shutil
import subprocess
import sys
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.trees import answer, pick, verdict

from deskhand.judge import replaying
from deskhand.judge.base import ACCEPTED, Kind
from deskhand.judge.local import LocalJudge
from deskhand.judge.query_text import read_claim, written
from deskhand.judge.wording import words_for

KNOWN_WRONG = {
    "the credit card account",  # A branch of that name is picked, for the one account in it.
    "the equals key",  # Another key's tooltip is "Equals".
    "The Advanced tab is disabled",  # Qt 5 does not say so.
}
GRAMMAR = (
    "the a no not is are has have does there and but of in for to left right above between first"
    " last 0th 2nd row 0 2 button field list table menu dialog tab cell Delete Name Bob 's checked"
    " empty open shown contains shows nothing neither nor all selected title text value top can be"
    ' page set more than that named mode was " "" - , > . % next from number'
)
PHRASES = st.text(max_size=60) | st.lists(st.sampled_from(GRAMMAR.split()), max_size=9).map(
    " ".join
)


@pytest.mark.parametrize(("run", "floor"), [("run_picks", 0.87), ("run_claims", 0.76)])
def test_the_tuned_sets_stay_right(benchmark, tuned, run, floor):
    results = [
        result for folder in tuned for result in asyncio.run(getattr(benchmark, run)(folder))
    ]
    wrong = {r.case.get("target") or r.case["claim"] for r in results if r.outcome == "wrong"}
    assert wrong <= KNOWN_WRONG
    assert Counter(result.outcome for result in results)["right"] >= floor * len(results) > 0


def test_a_passing_claims_query_reads_back_from_its_text_and_still_passes(
    benchmark, tuned, screens
):
    claims = [case for folder in tuned for case in benchmark.cases(folder, "claims")]
    verdicts = [(screens[c["screen"]], verdict(screens[c["screen"]], c["claim"])) for c in claims]
    passing = [(judged, found.query) for judged, found in verdicts if found.truth]
    assert [read_claim(written(query)) for _, query in passing] == [query for _, query in passing]
    again = [replaying.answer(judged.tree, query).truth for judged, query in passing]
    assert again.count(True) > 0.97 * len(passing) > 200


def test_answers_need_no_labels(benchmark, tuned, tmp_path):
    shutil.copytree(tuned[0] / "screens", tmp_path / "screens")
    for name, key, texts in (
        ("picks", "target", ["Edit in Bob Tanaka's row", "Edit"]),
        ("claims", "claim", ["Monthly is selected", "Yearly is selected", "All is well"]),
    ):
        lines = (json.dumps({"screen": "web_team", key: text}) for text in texts)
        (tmp_path / f"{name}.jsonl").write_text("\n".join(lines))
    printed = subprocess.check_output([sys.executable, benchmark.__file__, tmp_path, "--answers"])
    assert json.loads(printed) == {"picks": [68, None], "claims": ["yes", "no", "unsure"]}


@settings(max_examples=3 * settings().max_examples)
@given(text=PHRASES, kind=st.sampled_from(Kind))
def test_any_text_gets_an_answer_or_an_abstention(screens, text, kind):
    judged = screens["web_team"]
    found = pick(judged, text, kind)
    assert (found.node is not None) == (found.confidence >= ACCEPTED)
    assert len(found.guesses) <= 3
    assert 0 <= verdict(judged, text).p <= 1
    reading = asyncio.run(LocalJudge().read(judged, text))
    assert (reading.first is not None) == (reading.confidence >= ACCEPTED)


@pytest.mark.timeout(60)
@pytest.mark.parametrize("part", ["row in ", "the last ", "button left of ", "a is and ", "'", "x"])
@pytest.mark.parametrize("times", [10, 15, 100_000])
def test_repetition_does_not_blow_up(screens, part, times):
    text = part * times + "zebra"
    assert pick(screens["web_team"], text).node is None
    assert answer(screens["web_team"], text) is None


def test_nearly_every_node_of_a_sample_has_words_that_pick_it(screens):
    worded = total = 0
    for judged in screens.values():
        for node in judged.tree.nodes[::7]:
            total += 1
            if words := words_for(judged.tree, node, Kind.HOVER):
                worded += 1
                assert pick(judged, words, Kind.HOVER).node == node
                assert f"#{node.id}" not in words
    assert worded >= 0.97 * total


@pytest.mark.parametrize(
    ("screen", "number", "kind", "words"),
    [
        ("web_team", 31, Kind.CLICK, "the Export CSV button"),
        ("web_team", 81, Kind.CLICK, "the Delete button in the row of Carol Diaz"),
        ("web_team", 131, Kind.FILL, "the Email text field in the Billing contact group"),
        ("featherpad_main", 7, Kind.FILL, "the text area"),
        ("featherpad_main", 55, Kind.CLICK, "the Replace all button"),
        ("featherpad_main", 55, Kind.FILL, None),
    ],
)
def test_words_are_plain(screens, screen, number, kind, words):
    tree = screens[screen].tree
    assert words_for(tree, tree.by_id[number], kind) == words


@pytest.mark.parametrize(
    ("screen", "question", "ends"),
    [
        ("web_team", "What does the error message say?", (25, 26)),
        ("web_team", "How many seats does Bob Tanaka have?", (65, 65)),
        ("web_team", "What is the role of Carol Diaz?", (75, 75)),
        ("web_team", "What is the window title?", (1, 1)),
        ("web_team", "What is the weather like?", None),
        ("mousepad_prefs", "Which tab is selected?", (22, 44)),
        ("mousepad_saveas", "What files are listed?", (76, 137)),
        ("web_shop", "What is the total?", (77, 77)),
    ],
)
def test_a_question_is_answered_with_the_lines_that_hold_it(screens, screen, question, ends):
    reading = asyncio.run(LocalJudge().read(screens[screen], question))
    assert (reading.first and (reading.first.id, reading.last.id)) == ends


def test_a_screen_is_classified_and_its_regions_ranked(screens):
    def classify(screen, *regions, intent=""):
        nodes = [screens[screen].tree.by_id[number] for number in regions]
        return asyncio.run(LocalJudge().classify(screens[screen], nodes, intent))

    assert classify("mousepad_prefs").screen == "form"
    assert classify("thunar").screen == "results"
    assert classify("mousepad_saveas").signals["blockingDialog"] >= 0.9
    assert max(classify("galculator").signals.values()) <= 0.1
    team = classify("web_team", 32, 98, intent="send an invitation")
    assert team.signals["error"] >= 0.9
    assert team.relevance[0] < 0.5 < team.relevance[1]
