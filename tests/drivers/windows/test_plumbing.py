import asyncio
import contextlib
import ctypes
import importlib
import json
import os
import pkgutil
import re
import signal
import subprocess
import sys
import threading
from ctypes.wintypes import BOOL, DWORD, LPCWSTR, LPVOID, LPWSTR
from pathlib import Path

import psutil
import pytest
from support.waiting import eventually, is_alive

import deskhand as package
from deskhand import runtime
from deskhand.engine import input_mutex
from deskhand.errors import AppNotFound, Refused
from deskhand.files import write_atomically
from deskhand.headless.installed import find_installed
from deskhand.signals import on_stop
from deskhand.specs.hooks import HookFailed, Hooks
from deskhand.specs.lock_entries import ScreenEntry
from deskhand.specs.lock_files import read_lock, update_lock
from deskhand.specs.lock_keys import entry_key
from deskhand.trace.writer import Trace
from deskhand.win32 import files, pipes, security, start_menu
from deskhand.win32.api import checked
from deskhand.win32.com import Interface, apartment

SLEEPER = [sys.executable, "-c", "import time; time.sleep(300)"]


def test_every_module_but_the_other_systems_imports():
    names = [module.name for module in pkgutil.walk_packages(package.__path__, "deskhand.")]
    foreign = r"drivers\.(linux|macos)|unix|supervisor|tray|__main__|judge\.jev|sight\.worker"
    imported = [importlib.import_module(name) for name in names if not re.search(foreign, name)]
    assert len(imported) > 200


def test_specs_are_validated_and_named_in_utf_8(deskhand, tmp_path):
    (tmp_path / "漢.yaml").write_bytes(
        "\ufeffname: é\r\napp: notepad\r\nsteps:\r\n  - click: Save\r\n".encode()
    )
    (tmp_path / "bad.yaml").write_text("name: b\napp: notepad\nsteps:\n  - clik: Save\n")
    done = deskhand("validate", "*.yaml")
    assert "✔ 漢.yaml" in done.stdout
    assert 'bad.yaml:4: step 0: unknown step "clik"' in done.stdout
    assert done.returncode == 1


@pytest.mark.parametrize(
    "words", [("desktop", "--", "notepad"), ("demo",), ("run", "--headless", ".")]
)
def test_a_private_desktop_is_refused(deskhand, tmp_path, words):
    (tmp_path / "a.yaml").write_text("name: a\napp: notepad\nsteps:\n  - click: Save\n")
    done = deskhand(*words)
    assert (done.returncode, "private desktop needs Linux" in done.stdout + done.stderr) == (1, 1)


def test_the_users_config_is_under_their_profile(deskhand, tmp_path):
    write_atomically(tmp_path / "me/.config/deskhand/config.yaml", b"retries: often")
    done = deskhand("validate", ".", USERPROFILE=str(tmp_path / "me"), XDG_CONFIG_HOME="")
    assert r"config.yaml:1: retries must be a whole number" in done.stderr


def test_hooks_answer_are_masked_and_take_their_children_with_them(tmp_path, capsys):
    (file := tmp_path / "hooks.py").write_text(
        "import subprocess\n"
        "def setup():\n"
        "    print('the key is clé漢')\n"
        f"    return {{'pid': subprocess.Popen({SLEEPER}).pid, 'long': 'é' * 200_000}}\n"
        "def teardown(data):\n"
        "    raise ValueError(len(data['long']))\n",
        encoding="utf-8",
    )

    async def use():
        hooks = Hooks(file, os.environ, lambda text: text.replace("clé漢", "•••"))
        try:
            child = psutil.Process((data := await hooks.setup({}))["pid"])
            with pytest.raises(HookFailed, match="ValueError: 200000"):
                await hooks.teardown(data, {})
            assert is_alive(child)
        finally:
            await hooks.close()
        return child

    child = asyncio.run(use())
    eventually(lambda: not is_alive(child))
    assert "the key is •••" in capsys.readouterr().err


def test_hooks_whose_process_cannot_start_fail_at_once(tmp_path):
    async def use():
        hooks = Hooks(tmp_path / "hooks.py", os.environ | {"PYTHONHOME": str(tmp_path)}, str)
        try:
            await hooks.setup({})
        finally:
            await hooks.close()

    with pytest.raises(HookFailed, match="ended as it started"):
        asyncio.run(use())


def test_launched_programs_and_their_orphans_end_when_deskhand_is_killed(tmp_path):
    starter = f"import subprocess; open('pid', 'w').write(str(subprocess.Popen({SLEEPER}).pid))"
    script = (
        "import os, sys; from deskhand.headless.processes import new_process_group;"
        "group = new_process_group();"
        f"print(group.launch({[sys.executable, '-c', starter]}, os.environ,"
        " None).wait(), flush=True); sys.stdin.read()"
    )
    with subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path, stdin=-1, stdout=-1) as it:
        assert int(it.stdout.readline()) == 0
        orphan = psutil.Process(int((tmp_path / "pid").read_text()))
        assert is_alive(orphan)
        it.kill()
    eventually(lambda: not is_alive(orphan))


def test_the_input_mutex_admits_one_at_a_time(monkeypatch):
    monkeypatch.setattr(input_mutex, "LONGEST_WAIT_SECONDS", 0)

    async def twice():
        async with input_mutex.input_mutex({}), input_mutex.input_mutex({}):
            pass

    with pytest.raises(Refused, match="Another agent"):
        asyncio.run(twice())


def test_writers_of_one_lock_file_or_one_trace_lose_nothing(tmp_path):
    def write(first):
        trace = Trace(tmp_path / "trace")
        for number in range(first, first + 10):
            update_lock(tmp_path / "a.yaml", {entry_key("k", f"s{number}"): ScreenEntry("x")})
            trace.write("calls", "asked", {"number": number})

    threads = [threading.Thread(target=write, args=[first]) for first in range(0, 40, 10)]
    for step in (threading.Thread.start, threading.Thread.join):
        list(map(step, threads))
    written = (tmp_path / "trace/calls.jsonl").read_bytes()
    assert sorted(json.loads(line)["number"] for line in written.splitlines()) == list(range(40))
    assert (len(read_lock(tmp_path / "a.yaml")), b"\r" in written) == (40, False)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.lock.json", "trace"]


def test_a_file_is_replaced_once_its_reader_has_gone(tmp_path):
    (file := tmp_path / "a").write_bytes(b"old")
    threading.Timer(0.1, file.open().close).start()
    write_atomically(file, b"new\n")
    assert (file.read_bytes(), list(tmp_path.iterdir())) == (b"new\n", [file])


def rights(getter, kind, target):
    """An object's owner, access list and label, in the security descriptor language."""
    descriptor, text, parts = ctypes.create_string_buffer(4096), LPWSTR(), 0x15
    checked(f"advapi32.{getter}", BOOL, kind, DWORD, LPVOID, DWORD, LPVOID)(
        target, parts, descriptor, 4096, ctypes.byref(DWORD())
    )
    checked(
        "advapi32.ConvertSecurityDescriptorToStringSecurityDescriptorW",
        *(BOOL, LPVOID, DWORD, DWORD, LPVOID, LPVOID),
    )(descriptor, 1, parts | 0x8, ctypes.byref(text), None)
    return text.value


def admitted(descriptor):
    return set(re.findall(r"\(A;[^)]*;([\w-]+)\)", descriptor))


def test_the_runtime_folder_is_the_users_alone(monkeypatch):
    descriptor = rights("GetFileSecurityW", LPCWSTR, str(runtime.desktop_folder({})))
    # Wine keeps a Unix mode, and reads it back with the system's own entry added.
    assert admitted(descriptor) - {"SY"} == {security.user()}
    monkeypatch.setattr(security, "user", lambda: "S-1-5-21-1-2-3-4")
    with pytest.raises(runtime.UnsafeFolder, match="someone else's"):
        runtime.desktop_folder({})


def test_a_pipe_is_the_users_alone():
    with contextlib.closing(pipes.Listener()) as listener:
        descriptor = rights("GetKernelObjectSecurity", LPVOID, listener._waiting.handle)
        assert admitted(descriptor) == {security.user()}
        # Wine spells the label's two rights as those of a directory service.
        assert re.search(r";(NWNR|CCDC);;;(ME|HI)\)", descriptor)


def test_ctrl_break_asks_to_stop():
    async def wait():
        on_stop((stop := asyncio.Event()).set)
        signal.raise_signal(signal.SIGBREAK)
        return await asyncio.wait_for(stop.wait(), 30)

    before = {n: signal.getsignal(n) for n in (signal.SIGINT, signal.SIGTERM, signal.SIGBREAK)}
    try:
        assert asyncio.run(wait())
    finally:
        list(map(signal.signal, before, before.values()))


def test_javascript_hooks_answer(tmp_path):
    (file := tmp_path / "hooks.mjs").write_text("export const setup = ({ spec }) => spec;")

    async def use():
        hooks = Hooks(file, os.environ, str)
        try:
            return await hooks.setup({"name": "é漢"})
        finally:
            await hooks.close()

    assert asyncio.run(use()) == {"name": "é漢"}


def test_an_app_is_found_by_its_name_in_the_start_menu(tmp_path, monkeypatch):
    def shortcut(name, program, arguments):
        with (
            apartment(),
            Interface.create(start_menu._SHELL_LINK, start_menu._I_SHELL_LINK_W) as it,
        ):
            it.call(20, ctypes.c_wchar_p(program))
            it.call(11, ctypes.c_wchar_p(arguments))
            with it.query(start_menu._I_PERSIST_FILE) as file:
                file.call(6, ctypes.c_wchar_p(str(tmp_path / f"Tools/{name}.lnk")), BOOL(True))

    assert files.known_folder(files.PROGRAMS).name == "Programs"
    monkeypatch.setattr(files, "known_folder", lambda _: tmp_path)
    (tmp_path / "Tools").mkdir()
    (tmp_path / "Tools/Broken.lnk").write_text("no shortcut")
    notepad = str(Path(os.environ["WINDIR"], "notepad.exe"))
    shortcut("My Jotter", notepad, '"two words.txt" /x')
    shortcut("Uninstall Jotter", notepad, "")
    shortcut("Console", sys.executable, "")
    for query in ("my jotter", "Jotter", "notepad"):
        program, *arguments = find_installed(query, {}).argv
        assert (Path(program), arguments) == (Path(notepad), ["two words.txt", "/x"])
    for query in ("Uninstall Jotter", "Console", "Broken"):
        with pytest.raises(AppNotFound):
            find_installed(query, {})
