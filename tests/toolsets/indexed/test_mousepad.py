import contextlib

import pytest
from support.agent import Driven
from support.apps import running
from support.waiting import eventually

TEXT = "Grüße 世界 🙂\n\tindented, with a trailing space \nשלום"


@pytest.fixture
def mousepad(desktop, agent, tmp_path):
    env = {"XDG_CONFIG_HOME": str(tmp_path / "config"), "XDG_DATA_HOME": str(tmp_path / "data")}
    (tmp_path / "long.txt").write_text("".join(f"line {n}\n" for n in range(1, 100_001)))

    def start(*files):
        process = stack.enter_context(
            running(desktop, "mousepad", "--disable-server", *files, env=env, cwd=tmp_path)
        )
        return Driven(agent, process.pid, "text area")

    with contextlib.ExitStack() as stack:
        yield start


def test_typed_text_is_saved_with_the_save_as_dialog(mousepad, tmp_path):
    app, saved = mousepad(), tmp_path / "näme.txt"
    app.click("text area")
    app.do("type_text", text=TEXT)
    app.click("menu item File")
    app.click("menu item Save As")
    app.set("text field Name", str(saved))
    assert "näme.txt - Mousepad" in app.click("button Save").text
    assert eventually(saved.read_bytes) == TEXT.encode()


def test_a_very_long_document_is_cut_with_a_mark_and_follows_the_view(mousepad):
    app = mousepad("long.txt")
    first = app.wait_for(r"text area line 1\\n.*more characters").line("text area")
    assert len(first) < 800
    assert "scroll for them" in app.state(text_limit="max").line("text area")
    app.click("text area")
    app.do("press_key", key="ctrl+End")
    assert "characters before)" in app.wait_for(r"text area.*line 100000").line("text area")
