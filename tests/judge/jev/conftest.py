import asyncio

import pytest
from support.jev_inputs import QUICK
from support.jev_stand_in import JevStandIn

from deskhand.judge.jev import JevJudge


@pytest.fixture
def jev():
    with JevStandIn(choose='"Save"') as stand_in:
        yield stand_in


@pytest.fixture
def connect(jev):
    """Makes judges whose methods are called without `await`."""

    class Waited:
        def __init__(self, judge):
            self.judge = judge

        def __getattr__(self, name):
            found = getattr(self.judge, name)
            return (lambda *arguments: runner.run(found(*arguments))) if callable(found) else found

    def make(env=None, mask=str, on_traffic=None, times=QUICK):
        made.append(Waited(JevJudge(env or jev.env(), mask, on_traffic, times=times)))
        return made[-1]

    made = []
    with asyncio.Runner() as runner:
        yield make
        for judge in made:
            judge.close()


@pytest.fixture
def judge(connect):
    return connect()
