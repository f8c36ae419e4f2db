"""Consent and the restore token, against a stand-in: Debian 12's portal offers no token."""

import asyncio
import contextlib
import subprocess

import pytest
from anyio.from_thread import start_blocking_portal
from support.portal_host import bus_config
from support.portal_stand_in import DECLINE, SILENCE, StandInPortal
from support.waiting import eventually

from deskhand.drivers.base import Monitor
from deskhand.drivers.linux.portal.requests import Portal
from deskhand.drivers.linux.portal.session import PortalSession
from deskhand.errors import Forbidden, NoDesktop, Refused
from deskhand.tree.geometry import Rect


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    config = bus_config(tmp_path_factory.mktemp("bus") / "bus")
    command = ["dbus-daemon", "--nofork", "--print-address", f"--config-file={config}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as daemon:
        yield daemon.stdout.readline().strip()
        daemon.terminate()


@pytest.fixture
def loop():
    with start_blocking_portal() as running:
        yield running


@pytest.fixture
def portal(loop, address):
    stand_in = StandInPortal()
    loop.call(stand_in.serve, address)
    yield stand_in
    loop.call(stand_in.bus.release_name, "org.freedesktop.portal.Desktop")
    loop.call(stand_in.bus.disconnect)


async def two_monitors():
    places = (Rect(0, 0, 1280, 800), Rect(1280, 0, 800, 600))
    return [Monitor(number, place) for number, place in enumerate(places, start=1)]


@pytest.fixture
def new_run(loop, address, tmp_path):
    """Gives the `PortalSession` of one more run of Deskhand."""
    with contextlib.ExitStack() as stack:

        def start(seconds=30, monitors=two_monitors, **env):
            env = {"DBUS_SESSION_BUS_ADDRESS": address, "HOME": str(tmp_path), **env}
            connection = Portal(env, seconds)
            stack.callback(loop.call, connection.close)
            return PortalSession(connection, env, monitors)

        yield start


@pytest.fixture
def ask(loop):
    def asked(sharing, devices=True):
        loop.call(lambda: sharing.request_permission(devices=devices))
        return sharing

    return asked


@pytest.fixture
def token(tmp_path):
    return tmp_path / ".local/state/deskhand/portal-token"


def test_the_person_is_asked_once_and_each_run_leaves_the_next_a_private_token(
    portal, new_run, ask, token
):
    for _ in range(3):
        sharing = ask(ask(new_run()))
        assert {token.read_text()} == portal.tokens
    assert portal.dialogs == 1
    assert token.stat().st_mode & 0o777 == 0o600
    assert list(token.parent.iterdir()) == [token]
    assert sharing.share.streams == ((7, (1280, 0, 800, 600), False),)


def test_the_token_is_kept_in_the_state_folder(portal, new_run, ask, tmp_path):
    ask(new_run(XDG_STATE_HOME=str(tmp_path / "state")))
    assert {(tmp_path / "state/deskhand/portal-token").read_text()} == portal.tokens


def test_a_portal_that_offers_no_token_asks_in_every_run(portal, new_run, ask, token):
    portal.version = 1
    ask(new_run())
    ask(new_run())
    assert (portal.dialogs, token.exists()) == (2, False)


@pytest.mark.parametrize("damage", [b"", b"junk", b"\xff\xfe", b"a\0b", b"7" * 999])
def test_a_damaged_token_only_means_asking_again(portal, new_run, ask, token, damage):
    token.parent.mkdir(parents=True)
    token.write_bytes(damage)
    assert ask(new_run()).has_devices
    assert (portal.dialogs, {token.read_text()}, len(portal.sessions)) == (1, portal.tokens, 1)


def test_a_state_folder_that_cannot_be_written_only_means_asking_again(
    portal, new_run, ask, tmp_path
):
    (tmp_path / ".local").touch()
    assert ask(new_run()).has_devices


def test_a_withdrawn_token_and_a_refusal_leave_nothing(portal, new_run, ask, token):
    ask(new_run())
    portal.tokens.clear()
    portal.sessions.clear()
    portal.answer = DECLINE
    with pytest.raises(Forbidden, match="The person did not allow"):
        ask(new_run())
    eventually(lambda: not portal.sessions)
    assert (portal.dialogs, token.exists()) == (2, False)


def test_the_screen_alone_serves_for_pixels_and_is_not_remembered(portal, new_run, ask, token):
    portal.devices = 0
    sharing = ask(new_run(), devices=False)
    with pytest.raises(Forbidden, match="not the keyboard and pointer"):
        ask(sharing)
    assert not token.exists()
    portal.devices = 3
    assert ask(sharing).has_devices
    eventually(lambda: len(portal.sessions) == 1)


def test_an_unanswered_dialog_is_withdrawn(portal, new_run, ask):
    portal.answer = SILENCE
    with pytest.raises(Refused, match="no answer in 1 s"):
        ask(new_run(seconds=1))
    eventually(lambda: not (portal.open_requests or portal.sessions))


def test_a_cancelled_call_withdraws_its_dialog(loop, portal, new_run):
    portal.answer, sharing = SILENCE, new_run()
    asking = loop.start_task_soon(lambda: sharing.request_permission(devices=True))
    eventually(lambda: portal.open_requests)
    asking.cancel()
    eventually(lambda: not (portal.open_requests or portal.sessions))


def test_two_calls_at_once_raise_one_dialog(loop, portal, new_run):
    portal.version, sharing = 1, new_run()
    loop.call(lambda: asyncio.gather(*(sharing.request_permission(devices=True) for _ in range(2))))
    assert portal.dialogs == 1


def test_nothing_is_sent_or_asked_once_the_person_has_stopped_sharing(loop, portal, new_run, ask):
    sharing = ask(new_run())
    loop.call(sharing.notify, "KeyboardKeycode", "iu", 30, 1)
    loop.call(portal.end_sessions)
    eventually(lambda: not sharing.share)
    with pytest.raises(Refused, match="stopped sharing"):
        loop.call(sharing.notify, "KeyboardKeycode", "iu", 31, 1)
    assert (portal.events, portal.sessions) == ([[30, 1]], {})


@pytest.mark.parametrize("env", [{}, {"DBUS_SESSION_BUS_ADDRESS": ""}])
def test_a_desktop_with_no_portal_says_what_to_install(new_run, ask, env):
    with pytest.raises(NoDesktop, match="Install xdg-desktop-portal"):
        ask(new_run(**env))


def test_a_stream_that_gives_only_its_size_is_that_monitors(portal, new_run, ask):
    portal.tells_places = False
    for _ in range(2):
        assert ask(new_run()).share.streams == ((7, (1280, 0, 800, 600), False),)
    assert portal.dialogs == 1


def test_a_desktop_with_no_pixels_is_asked_once_for_the_devices_alone(portal, new_run, ask):
    for _ in range(2):
        sharing = ask(new_run(monitors=None))
        assert (sharing.has_devices, sharing.share.streams) == (True, ())
    assert portal.dialogs == 1
