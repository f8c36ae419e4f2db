"""Fields are filled exactly while IBus turns a person's keys into Korean."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from support.agent import Stepping, connect
from support.apps import Fixture, running
from support.habits import control
from support.waiting import eventually

IBUS = Path(__file__).parents[3] / ".tools/ibus/usr"


def variables(folder):
    """What lets IBus run, and apps find it, where scripts/test has unpacked it."""
    for name in ("simple.xml", "hangul.xml"):
        text = (IBUS / "share/ibus/component" / name).read_text()
        (folder / name).write_text(text.replace("/usr/libexec", f"{IBUS}/libexec"))
    schemas = ["glib-compile-schemas", f"--targetdir={folder}", IBUS / "share/glib-2.0/schemas"]
    subprocess.run(schemas, check=True)
    (module,) = IBUS.glob("lib/*/gtk-3.0/*/immodules/im-ibus.so")
    (query,) = Path("/usr/lib").glob("*/libgtk-3-0*/gtk-query-immodules-3.0")
    (folder / "modules").write_bytes(subprocess.check_output([query, module]))
    return {
        "PATH": f"{IBUS}/bin:{os.environ['PATH']}",
        "LD_LIBRARY_PATH": str(module.parents[3]),
        "LIBHANGUL_KEYBOARD_PATH": str(IBUS / "share/libhangul/keyboards"),
        **dict.fromkeys(("IBUS_COMPONENT_PATH", "GSETTINGS_SCHEMA_DIR"), str(folder)),
        "GTK_IM_MODULE": "ibus",
        "GTK_IM_MODULE_FILE": str(folder / "modules"),
    }


@pytest.mark.skipif(not IBUS.exists(), reason="scripts/test unpacks IBus")
def test_a_field_is_filled_past_an_input_method_that_composes(desktop, xserver, tmp_path):
    env = variables(tmp_path)
    flags = ["--panel=disable", "--emoji-extension=disable"]
    flags.append(f"--config={IBUS}/libexec/ibus-memconf")
    controls = json.dumps([control(words) for words in ("text Name late", "button Save save")])

    def ibus(*words):
        return subprocess.run(["ibus", *words], env=desktop.env | env, capture_output=True).stdout

    def composes():
        """Shift+Space turns it on or off."""
        before = form["shown"]["Name"]
        xserver.run("xdotool", "key", "shift+space", "g", "k", "period")
        return not eventually(lambda: ended(before)).isascii()

    def ended(before):
        text = form["shown"]["Name"]
        return text if text.count(".") > before.count(".") else None

    with running(desktop, str(IBUS / "bin/ibus-daemon"), *flags, env=env):
        eventually(lambda: b"hangul" in ibus("list-engine"))
        with (
            Fixture(desktop, ["habits_gtk.py", "3"], HABITS=controls, **env) as form,
            connect(desktop.env | env) as agent,
        ):
            form.tell("state")
            xserver.activate(xserver.window(form.pid))
            app = Stepping(agent)
            app.open(form.pid, "Ready")
            app.step(click="the Name field")
            eventually(lambda: (ibus("engine", "hangul"), b"hangul" in ibus("engine"))[1])
            eventually(composes)
            assert "unconfirmed" not in app.step(fill={"target": "Name", "value": "Ada"})["detail"]
            app.step(click="Save")
            assert form["saved"] == {"Name": "Ada"}
