"""Small trees to judge, and the local judge's answers on them."""

import asyncio
import itertools

from deskhand.judge.base import SURELY, SURELY_NOT, JudgeInput, Kind
from deskhand.judge.local import LocalJudge
from deskhand.tree.nodes import Node, State, Tree
from deskhand.tree.roles import Role

_numbers = itertools.count(1)


def node(role, name="", *children, states="", **fields):
    number = next(_numbers)
    flags = frozenset(map(State, states.split()))
    return Node(str(number), Role(role), name, states=flags, children=children, id=number, **fields)


def app(*windows):
    return JudgeInput(Tree(node("application", "Pad", *windows)))


def window(*children):
    return app(node("window", "Draft - Pad", *children))


def pick(judged, target, kind=Kind.CLICK):
    return asyncio.run(LocalJudge().pick(judged, target, kind))


def verdict(judged, claim):
    return asyncio.run(LocalJudge().claims(judged, [claim]))[0]


def answer(judged, claim):
    p = verdict(judged, claim).p
    return True if p >= SURELY else False if p <= SURELY_NOT else None


def table(titles, *rows):
    def row(texts, states=""):
        return node("table_row", "", *(node("table_cell", text, states=states) for text in texts))

    return node("table", "", row(titles, "header"), *map(row, rows))
