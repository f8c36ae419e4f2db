import asyncio

import pytest

from deskhand.waiting import poll_until, poll_until_sync, uncancellable


def test_polling_gives_the_first_true_answer_of_a_plain_or_an_async_probe():
    async def later():
        return next(answers)

    answers = iter([0, "", "third", "fourth", None, "sixth", [], "eighth"])
    assert asyncio.run(poll_until(lambda: next(answers), 60, 0)) == "third"
    assert asyncio.run(poll_until(later, 60, 0)) == "fourth"
    assert asyncio.run(poll_until(later, 60, lambda: asyncio.sleep(0))) == "sixth"
    assert poll_until_sync(lambda: next(answers), 60, 0) == "eighth"


def test_with_no_time_the_probe_is_asked_once_and_its_answer_is_given():
    answers = iter([[], 0])
    assert asyncio.run(poll_until(lambda: next(answers), 0)) == []
    assert poll_until_sync(lambda: next(answers), 0) == 0


def test_uncancellable_work_ends_before_the_cancellation_is_raised():
    done = []

    async def run():
        began, may_end = asyncio.Event(), asyncio.Event()

        async def work():
            began.set()
            await may_end.wait()
            done.append(True)

        task = asyncio.create_task(uncancellable(work()))
        await began.wait()
        task.cancel()
        asyncio.get_running_loop().call_later(0.01, may_end.set)
        await task

    with pytest.raises(asyncio.CancelledError):
        asyncio.run(run())
    assert done == [True]
