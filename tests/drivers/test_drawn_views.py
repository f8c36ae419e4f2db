"""Thunar's views, which it draws and names by itself."""

import asyncio

from support.agent import Stepping
from support.apps import running
from support.waiting import eventually

from deskhand.engine import Session


def test_a_file_in_an_icon_view_is_seen(desktop, agents, tmp_path):
    (tmp_path / "draft.txt").touch()
    with running(desktop, "thunar", str(tmp_path)) as thunar:
        app = Stepping(agents())
        app.open(thunar.pid, "Icon view")
        assert app.attempt(expect='The text "draft.txt" is not shown')["status"] == "fail"
        assert 'list item "draft.txt"' in app.step(click="draft.txt")["detail"]
        app.step(menu="View > List View")
        app.step(wait='table[name="Details view"] is shown')
        app.step(wait="draft.txt is in the list")
        assert "does not tell" not in app.call("snapshot")["aria"]


def test_a_view_that_names_itself_at_each_read_is_read_only_once(desktop, xserver, tmp_path):
    async def is_reused(pid):
        session = await Session.open(desktop.env)
        try:
            app = await session.find_app(str(pid))
            readings = [await session.snapshot(app) for _ in range(6)]
            return readings[-1] is readings[-2] and not readings[-1].has_no_tree
        finally:
            await session.close()

    with running(desktop, "thunar", str(tmp_path)) as thunar:
        xserver.window(thunar.pid)
        eventually(lambda: asyncio.run(is_reused(thunar.pid)))
