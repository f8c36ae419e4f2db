"""A save that an app shows no sign of is confirmed by its file."""

import os

import pytest
from support.memory import widget


@pytest.mark.parametrize(("is_written", "effect"), [(True, "confirmed"), (False, "unconfirmed")])
def test_a_press_that_writes_the_open_file_is_confirmed(desk, tmp_path, is_written, effect):
    (file := tmp_path / "stock list.ods").write_text("old")
    os.utime(file, (1, 1))
    save = widget("button", "Keep", on_press=lambda: is_written and os.utime(file, (2**33, 2**33)))
    sheet = widget("group", f"{file.as_uri()} - Sheets", widget("static_text", "Pears"), save)
    reply = desk.indexed(desk.driver.start("stock list.ods", sheet)).click("button Keep")
    assert reply.effect == effect
    assert ('the file "stock list.ods" was written' in reply.text) == is_written
