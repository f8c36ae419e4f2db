"""What an app changes by itself is credited to no action."""

import pytest


@pytest.mark.parametrize(
    ("toolkit", "habit"), [("gtk3", "log"), ("qt6", "dots"), ("chromium", "carousel")]
)
def test_a_dead_button_beside_a_ticker_is_never_confirmed(show, habit):
    form, app = show("button Print", f"ticker News {habit}", "button Save save")
    assert all("unconfirmed" in app.step(click="Print")["detail"] for _ in range(6))
    assert "unconfirmed" not in app.step(click="Save")["detail"]
    assert form["presses"] == ["Print"] * 6 + ["Save"]


@pytest.mark.parametrize("toolkit", ["qt"])
def test_a_table_whose_headers_are_made_afresh_at_each_read_has_not_changed(show):
    _, app = show("table Stock", "button Print")
    assert "unconfirmed" in app.step(click="Print")["detail"]
