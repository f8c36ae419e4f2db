"""Small screens to put to the hosted judge."""

import itertools

from deskhand.judge.base import SURELY, SURELY_NOT, JudgeInput, Kind
from deskhand.judge.jev import RequestTimes
from deskhand.tree.geometry import Rect
from deskhand.tree.nodes import Node, State, Tree
from deskhand.tree.roles import Role

QUICK = RequestTimes(backoff=0)
_ids = itertools.count()


def node(role, name="", *children, states=(), **fields):
    id = next(_ids)
    return Node(f"k{id}", role, name, children=children, states=frozenset(states), id=id, **fields)


def judged(*children, title="Pad"):
    return JudgeInput(
        Tree(node(Role.APPLICATION, "Pad", node(Role.WINDOW, "Draft", *children))), title
    )


def buttons(count):
    return [node(Role.BUTTON, f"Item {number}") for number in range(count)]


SAVE = node(Role.BUTTON, "Save", bounds=Rect(10, 20, 30, 40))
QUIT = node(Role.BUTTON, "Quit", states=[State.DISABLED])
PAD = judged(SAVE, QUIT)


def click(judge, where=PAD, target="the disk icon"):
    return judge.pick(where, target, Kind.CLICK)


def is_unsure(p):
    return SURELY_NOT < p < SURELY
