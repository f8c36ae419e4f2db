import asyncio
import ctypes
import importlib
import sys
from pathlib import Path

import pytest
from support.macos import cocoa, graphics, libraries
from support.macos import tools as stand_ins
from support.macos.desk import Desk

from deskhand.drivers import macos
from deskhand.drivers.macos import bundle, layout

if sys.platform == "win32":
    collect_ignore_glob = ["*"]
_FREE_OF_FRAMEWORKS = {"__init__", "bundle", "layout", "relay", "stacking", "strokes"}


@pytest.fixture
def desk(monkeypatch):
    """A make-believe Mac with two apps. What is imported meanwhile gets its frameworks."""
    desk = Desk()
    desk.run(10, "Pad", "org.example.Pad", key=100)
    desk.run(20, "Mail", "org.example.Mail", key=200)
    desk.open(100, 10, (20, 30, 200, 100), "Draft", colour="red")
    desk.open(200, 20, (120, 80, 200, 150), "Inbox", colour="blue")
    desk.front = 20
    frameworks = {
        "Quartz": graphics.Quartz(desk),
        "ScreenCaptureKit": graphics.screen_capture_kit(desk),
        "ApplicationServices": cocoa.ApplicationServices(desk),
        "AppKit": cocoa.app_kit(desk),
        "Foundation": cocoa.foundation(desk),
        "objc": cocoa.objc(desk),
    }
    for name, framework in frameworks.items():
        monkeypatch.setitem(sys.modules, name, framework)
    monkeypatch.setattr(ctypes, "CDLL", libraries.system(desk))
    names = {path.stem for path in Path(macos.__file__).parent.glob("*.py")} - _FREE_OF_FRAMEWORKS
    for name in names:
        # Set first, so that whatever was there comes back afterwards, even if it was nothing.
        for table, key in ((sys.modules, f"{macos.__name__}.{name}"), (vars(macos), name)):
            monkeypatch.setitem(table, key, None)
            del table[key]
    return desk


@pytest.fixture
def module(desk):
    return lambda name: importlib.import_module(f"{macos.__name__}.{name}")


@pytest.fixture
def env(tmp_path):
    return {"HOME": str(tmp_path / "a home")}


@pytest.fixture
def mac(module, env, monkeypatch):
    monkeypatch.setattr(module("devices"), "_DELIVERY_SECONDS", 0)
    system = module("system").MacSystem(env)
    yield system
    asyncio.run(system.close())


@pytest.fixture(scope="session")
def layouts():
    """Each layout, as the program that reads it prints it."""
    found = {}
    for name in (*libraries.LAYOUTS, None):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(ctypes, "CDLL", libraries.carbon(name))
            patch.setattr(layout, "c_void_p", libraries.Pointer)
            found[name] = layout.read()
    return found


@pytest.fixture
def tools(tmp_path, monkeypatch):
    """The folder that stands for /usr/bin."""
    folder = tmp_path / "bin"
    folder.mkdir()
    for name in ("osacompile", "xattr", "codesign", "open"):
        (folder / name).write_text(
            f"#!{sys.executable} -IS\n{Path(stand_ins.__file__).read_text()}"
        )
        (folder / name).chmod(0o755)
    monkeypatch.setattr(bundle, "TOOLS", folder)
    return folder


@pytest.fixture
def stage(tools, env, monkeypatch):
    from deskhand.host import macos_bundle

    on_a_mac = type("sys", (), {"platform": "darwin", "executable": sys.executable})
    for user in (macos_bundle, bundle):
        monkeypatch.setattr(user, "sys", on_a_mac)
    return lambda: macos_bundle.stage(env)
