"""The tools on a make-believe Mac: the engine, the xa11y driver and its worker, all joined."""

import asyncio
import importlib.util
import sys
from types import SimpleNamespace

import pytest
import xa11y
from support.elements import ax
from support.macos.desk import Part

from deskhand.drivers import choice
from deskhand.drivers.xa11y import worker
from deskhand.drivers.xa11y.worker_client import WorkerClient
from deskhand.engine import Session
from deskhand.toolsets.indexed import app_list


@pytest.fixture
def session(desk, module, tools, env, monkeypatch):
    (tools / "mdfind").symlink_to("/usr/bin/true")
    module("system")
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "darwin")
        afresh = importlib.util.module_from_spec(worker.__spec__)
        worker.__spec__.loader.exec_module(afresh)
    on_a_mac, afresh._reply = afresh.Worker(), lambda *_: None
    pad = ax("AXWindow", "window", "Draft", desk.pane(100).box)
    app = SimpleNamespace(name="Pad", children=lambda: [pad])

    async def call(_, request):
        return on_a_mac.answer(request).value

    monkeypatch.setattr(xa11y, "App", SimpleNamespace(by_pid=lambda pid, timeout: app))
    monkeypatch.setattr(WorkerClient, "call", call)
    monkeypatch.setattr(choice, "sys", SimpleNamespace(platform="darwin"))
    with asyncio.Runner() as runner:
        opened = runner.run(Session.open(env))
        yield opened, runner.run
        runner.run(opened.close())


def test_an_app_is_listed_found_by_its_bundle_id_read_and_pictured(desk, session):
    session, run = session
    titles = (Part("AXMenuBarItem", "Apple"), Part("AXMenuBarItem", "File"))
    desk.programs[10].attributes["AXMenuBar"] = Part("AXMenuBar", children=titles)
    assert run(app_list.lines(session)) == [
        "Mail — org.example.Mail [frontmost, running, pid=20, window=Inbox]",
        "Pad — org.example.Pad [running, pid=10, window=Draft]",
    ]
    reading = run(session.snapshot(run(session.find_app("org.example.pad"))))
    assert [node.name for node in reading.tree.nodes] == ["Pad", "Draft", "", "File"]
    assert run(session.screenshot(reading)).size == (200, 100)
