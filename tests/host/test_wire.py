import asyncio
import json
import os
import socket
from importlib.metadata import version

import pytest

from deskhand import runtime
from deskhand.host import wire
from deskhand.host.paths import HostPaths
from deskhand.host.serving import Host
from deskhand.host.sync_client import SyncClient, open_on_host
from deskhand.runtime import UnsafeFolder
from deskhand.settings import Choices, Guards, Request
from deskhand.waiting import poll_until


def framed(body):
    return len(body).to_bytes(4) + body


@pytest.mark.parametrize(
    ("sent", "code"),
    [
        ((wire.LARGEST_FRAME + 1).to_bytes(4), "REQUEST_TOO_LARGE"),
        (framed(b"{nope"), "BAD_REQUEST"),
        (framed(b"\xff\xfe"), "BAD_REQUEST"),
        (framed(b'{"method": "status"}'), "BAD_REQUEST"),
        (framed(b"[" * 100_000), "BAD_REQUEST"),
    ],
    ids=["oversized", "not JSON", "not UTF-8", "no id", "too deep"],
)
def test_a_bad_frame_costs_only_its_connection(host, folder, sent, code):
    with HostPaths(folder).connect() as bystander, HostPaths(folder).connect() as offender:
        offender.settimeout(30)
        offender.sendall(sent)
        with offender.makefile("rb") as until_closed:
            assert json.loads(until_closed.read()[4:])["error"]["code"] == code
        assert SyncClient(bystander).request("status", {})["generation"] == host["generation"]


def test_a_wrong_request_is_answered_and_half_a_frame_holds_nobody_up(host, folder):
    wrong = [
        ("dance", {}, "UNKNOWN_METHOD"),
        ("call", {"name": "list_apps", "arguments": {}}, "BAD_REQUEST"),
        ("open", {"version": version("deskhand"), "request": {"choices": 1}}, "BAD_REQUEST"),
    ]
    with HostPaths(folder).connect() as stalled, HostPaths(folder).connect() as connection:
        stalled.sendall(framed(b"{}")[:5])
        for method, params, code in wrong:
            with pytest.raises(wire.WireError) as refused:
                SyncClient(connection).request(method, params)
            assert refused.value.code == code


@pytest.mark.parametrize(
    ("reply", "code"),
    [
        (framed(b'{"id": "other", "success": true, "data": {}}'), "ID_MISMATCH"),
        (framed(b"[]"), "INVALID_RESPONSE"),
        ((wire.LARGEST_FRAME + 1).to_bytes(4), "RESPONSE_TOO_LARGE"),
        (framed(b"{}")[:5], "EOF"),
    ],
    ids=["another's", "no object", "oversized", "cut short"],
)
def test_a_client_takes_no_bad_reply(reply, code):
    ours, theirs = socket.socketpair()
    with ours, theirs:
        theirs.sendall(reply)
        theirs.shutdown(socket.SHUT_WR)
        with pytest.raises(wire.WireError) as refused:
            SyncClient(ours).request("status", {})
    assert refused.value.code == code


def test_a_cancelled_call_is_answered(host, folder, desktop, form, tmp_path):
    request = wire.pack_request(Request(("steps",), desktop.env, str(tmp_path)))
    opening = {"name": "open", "arguments": {"pid": form.pid}, "canAsk": False}
    waiting = {
        **opening,
        "name": "step",
        "arguments": {"step": {"wait": "A Unicorn button is shown"}},
    }
    with HostPaths(folder).connect() as connection, connection.makefile("rb") as replies:
        client = SyncClient(connection)
        client.request(
            "open", {"version": version("deskhand"), "request": request, "resumes": False}
        )
        client.request("call", opening)
        for method, params in (("call", waiting), ("cancel", {})):
            message = {"id": "long", "method": method, "params": params}
            connection.sendall(framed(json.dumps(message).encode()))
        while "event" in (reply := json.loads(replies.read(int.from_bytes(replies.read(4))))):
            pass
    assert (reply["id"], reply["error"]["code"]) == ("long", "CANCELLED")


def test_a_request_arrives_whole_but_for_variables_that_the_host_has_no_use_for():
    needed = {"HOME": "/h", "DESKHAND_INPUT": "polite", "TYPESAFE_API_KEY": "k", "https_proxy": "p"}
    choices = Choices("background", False, Guards(("a",), ("b",), ("c",), True))

    def request(env):
        return Request(("steps",), env, "/project", choices, "jev", "trace", "other.yaml")

    sent = json.dumps(wire.pack_request(request(needed | {"AWS_SECRET_ACCESS_KEY": "x"})))
    assert wire.unpack_request(json.loads(sent)) == request(needed)


def test_a_headless_client_never_joins(host, desktop, tmp_path):
    assert open_on_host(Request(("steps",), desktop.env, str(tmp_path), headless=True)) is None


@pytest.fixture
def strangers(monkeypatch):
    """Makes every peer another user's. A test has only one uid, so the kernel's word is changed."""
    real = socket.socket.getsockopt

    def getsockopt(self, level, option, *rest):
        value = real(self, level, option, *rest)
        if (level, option) == (socket.SOL_SOCKET, socket.SO_PEERCRED):
            return value[:4] + bytes([value[4] ^ 1]) + value[5:]
        return value

    monkeypatch.setattr(socket.socket, "getsockopt", getsockopt)


def test_a_client_refuses_another_users_listener(tmp_path_factory, strangers):
    paths = HostPaths(tmp_path_factory.mktemp("p"))
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(paths.socket))
        listener.listen()
        with pytest.raises(UnsafeFolder, match="Another user"):
            paths.connect()


def test_the_host_hangs_up_on_another_user(no_host, desktop, strangers, monkeypatch):
    monkeypatch.setattr(os, "environ", dict(desktop.env))

    async def visit(mutex):
        host = Host(mutex, "generation")
        running = asyncio.create_task(host.run())
        await poll_until(host._endpoint.paths.socket_inode, 30)
        reader, writer = await asyncio.open_unix_connection(host._endpoint.paths.socket)
        try:
            return await asyncio.wait_for(reader.read(), 30)
        finally:
            writer.close()
            running.cancel()
            await asyncio.wait([running])

    with open(HostPaths(runtime.desktop_folder(desktop.env)).take_mutex()) as mutex:
        assert asyncio.run(visit(mutex.fileno())) == b""
