import asyncio

import pytest

from deskhand.errors import DeskhandError
from deskhand.judge.base import (
    Classification,
    Guess,
    JudgeInput,
    Kind,
    Passage,
    Pick,
    Usage,
    Verdict,
)
from deskhand.judge.fallback import FallbackJudge
from deskhand.tree.nodes import Node, Tree
from deskhand.tree.roles import Role

SAVE, QUIT = Node("save", Role.BUTTON, "Save"), Node("quit", Role.BUTTON, "Quit")
JUDGED = JudgeInput(Tree(Node("app", Role.APPLICATION, children=(SAVE, QUIT))))


class Fixed:
    """A judge with one answer, or one for each claim."""

    def __init__(self, answer=None):
        self.answer, self.asked, self.closed, self.usage = answer, [], False, Usage()

    async def pick(self, judged, *arguments):
        self.asked.append(arguments)
        self.usage.calls += 1
        if isinstance(self.answer, Exception):
            raise self.answer
        return self.answer

    read = classify = pick

    async def claims(self, judged, claims):
        self.asked.append(claims)
        return [self.answer[claim] for claim in claims]

    async def close(self):
        self.closed = True
        if isinstance(self.answer, Exception):
            raise self.answer


@pytest.mark.parametrize(
    ("method", "arguments", "sure", "unsure"),
    [
        ("pick", ("Save", Kind.CLICK, "keep it"), Pick(SAVE, 0.5), Pick(None, 0.4)),
        ("read", ("What is offered?",), Passage(SAVE, QUIT, 0.5), Passage(None, None, 0.4)),
        (
            "classify",
            ([SAVE], "leave"),
            Classification("form", 0.9, 0.9, {}),
            Classification("other", 0.95, 0.89, {}),
        ),
    ],
)
def test_the_second_is_asked_only_where_the_first_is_unsure(method, arguments, sure, unsure):
    for first_answer, asked in ((sure, []), (unsure, [arguments])):
        second = Fixed(sure)
        judge = FallbackJudge(Fixed(first_answer), second)
        assert asyncio.run(getattr(judge, method)(JUDGED, *arguments)) == sure
        assert second.asked == asked
        assert judge.usage.calls == len(asked)


def test_only_unsure_claims_are_passed_on_and_the_order_is_kept():
    first = Fixed(
        {"a": Verdict(0.9), "b": Verdict(0.89), "c": Verdict(0.1), "d": Verdict(0.11, "two fit")}
    )
    second = Fixed({"b": Verdict(0.01), "d": Verdict(0.6, "cut")})
    judge = FallbackJudge(first, second)
    verdicts = asyncio.run(judge.claims(JUDGED, "abcd"))
    assert verdicts == [Verdict(0.9), Verdict(0.01), Verdict(0.1), Verdict(0.6, "two fit; cut")]
    asyncio.run(judge.claims(JUDGED, "ac"))
    assert second.asked == [["b", "d"]]


def test_when_both_abstain_the_first_guesses_and_both_reasons_remain():
    near = (Guess(SAVE, 0.4),)
    judge = FallbackJudge(
        Fixed(Pick(None, 0.4, near, "No such name.")), Fixed(Pick(None, 0, reason="none fits"))
    )
    pick = asyncio.run(judge.pick(JUDGED, "Sv", Kind.CLICK))
    assert pick == Pick(None, 0.4, near, "No such name; none fits")
    judge = FallbackJudge(Fixed(Passage(None, None, 0.4, near)), Fixed(Passage(None, None, 0)))
    assert asyncio.run(judge.read(JUDGED, "Why?")).guesses == near


def test_a_failure_of_the_second_is_not_passed_off_as_doubt():
    judge = FallbackJudge(Fixed(Pick(None, 0)), Fixed(DeskhandError("bad key")))
    with pytest.raises(DeskhandError, match="bad key"):
        asyncio.run(judge.pick(JUDGED, "Save", Kind.CLICK))


def test_the_second_is_closed_even_if_closing_the_first_fails():
    first, second = Fixed(DeskhandError("stuck")), Fixed()
    with pytest.raises(DeskhandError, match="stuck"):
        asyncio.run(FallbackJudge(first, second).close())
    assert (first.closed, second.closed) == (True, True)
