"""Tk's own tables and scrolled views, in which only what is drawn can be known."""

import contextlib

import pytest
from support.agent import Stepping
from support.apps import Fixture


@pytest.fixture
def opened(desktop, agents, xserver):
    @contextlib.contextmanager
    def open_views(kind, shows):
        with Fixture(desktop, ["views_tk.py", kind]) as views:
            xserver.window(views.pid)
            app = Stepping(agents("--input", "takeover"))
            app.open(views.pid, shows, seen=True)
            yield app, views

    return open_views


def test_a_tables_titles_are_no_row_and_its_narrow_columns_stay_apart(opened):
    with opened("table", "Shipped") as (app, views):
        assert app.answers("The status of Ada is Paid", "The count of Eve is 4") == ["yes", "no"]
        claims = "A row is selected", "Christopher Robinson is not in the table"
        assert "yes" not in app.answers(*claims)
        app.step(click="the third row")
        assert views["chosen"] == ["Eve"]


@pytest.mark.parametrize(
    ("kind", "shows", "claim"),
    [
        ("wide", "Shipped", "There is no Count column"),
        ("settings", "Music", "There is no Tracking checkbox"),
        ("classic", "Music", "There is no Tracking checkbox"),
    ],
)
def test_nothing_is_absent_from_a_view_whose_scroll_bar_shows_that_it_goes_on(
    opened, kind, shows, claim
):
    with opened(kind, shows) as (app, _):
        assert app.answers(claim) == ["unsure"]


@pytest.mark.parametrize(
    ("kind", "answer"),
    [
        *((kind, "unsure") for kind in ("parcels", "few_parcels", "flat_list")),
        ("short_list", "yes"),
    ],
)
def test_a_text_is_absent_from_a_view_with_no_bar_only_if_it_is_a_list_with_room(
    opened, kind, answer
):
    with opened(kind, "Parcel number 6") as (app, _):
        claims = (f'"Delivery failed" is not {where}' for where in ("shown", "in view"))
        assert app.answers(*claims) == [answer, "yes"]


def test_items_are_counted_only_from_the_top_of_a_list(opened):
    with opened("tracks", "Song 8") as (app, views):
        app.step(click="the second item")
        assert views["chosen"] == ["Song 2"]
        app.step(select={"target": "the list", "value": "Song 30"})
        assert app.call("find", target="the second item", kind="click")["found"] is False


def test_a_password_is_masked_where_a_message_wraps_it_and_a_comma_is_a_value(opened):
    with opened("login", "Connect") as (app, _):
        assert app.answers("Separator is empty") == ["unsure"]
        app.step(fill={"target": "Password", "value": "Sunny-Meadow-Lake42"})
        app.step(click="Connect")
        assert "db.local" in app.call("snapshot")["aria"]
        assert not any("Sunny" in text or "Lake" in text for text in app.texts)


def test_a_box_is_read_beside_its_focus_rectangle(opened):
    with opened("choices", "Save automatically") as (app, views):
        assert "is on" in app.step(check="Auto")["detail"]
        assert "did not turn off" in app.attempt(uncheck="Save automatically")["detail"]
        assert views["chosen"][2:] == [True, True]


def test_a_drop_down_is_scrolled_through_only_if_it_has_a_scroll_bar(opened):
    with opened("choices", "Save automatically") as (app, views):
        refused = app.attempt(select={"target": "Kind", "value": "Rent"})
        assert ("has no option" in refused["detail"], views["chosen"][0]) == (True, "Meals")
        for name, value in (("Kind", "Post"), ("Room", "Room 33"), ("Room", "Room 3")):
            app.step(select={"target": name, "value": value})
            assert value in views["chosen"]


def test_a_frame_that_lies_over_a_window_may_be_a_dialog(opened):
    with opened("question", "Meeting notes") as (app, _):
        claims = "No dialog is open", "The Save button is enabled"
        assert app.answers(*claims) == ["yes", "yes"]
        app.step(click="the Save button")
        app.step(wait='"Replace the file?" is shown')
        assert app.answers(*claims) == ["unsure", "unsure"]


@pytest.mark.parametrize(
    ("kind", "shows", "answer"),
    [("icon", "Holiday photos", "unsure"), ("question", "Meeting notes", "yes")],
)
def test_an_icon_with_no_frame_may_be_any_button(opened, kind, shows, answer):
    with opened(kind, shows) as (app, _):
        assert app.answers("There is no Delete button") == [answer]
