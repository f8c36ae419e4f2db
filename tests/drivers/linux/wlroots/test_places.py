"""The real pointer hits what the tree shows, however sway lays a window out."""

import pytest
from PIL import ImageChops, ImageStat
from support.agent import Pointing
from support.target_sway import ON_XWAYLAND
from support.waiting import eventually

SHADOW = {"FORM_HEADER_BAR": "1"}
MAGENTA = (255, 0, 255)


def point_at_everything(app, form):
    for target in ("check box Subscribe", "combo box Size", "(menu|list) item Large"):
        app.click(target, click_method="global")
    for target in ("(menu item|button) File", "menu item Print", "button Save"):
        app.click(target, click_method="global")
    assert (form["subscribe"], form["size"], form["events"]) == (True, "Large", ["Print", "Save"])


@pytest.mark.parametrize(
    ("toolkit", "form_env", "command"),
    [
        ("gtk3", SHADOW, "nop"),
        ("gtk3", SHADOW | {"GTK_THEME": "Adwaita:dark"}, "floating disable"),
        # Its drop-down has no room below, and opens above.
        ("gtk4", {}, "move position 100 470"),
        ("qt", {}, "floating disable, border pixel 20"),
        ("qt", ON_XWAYLAND, "move position 700 50"),
    ],
    ids=["shadow", "tiled", "flipped", "border", "xwayland"],
)
def test_a_window_and_its_popups(app, form, seat, toolkit, command):
    seat.tell(form.pid, command)
    app.state()
    if toolkit == "gtk4":
        app.click("combo box Size", click_method="global")
        app.click("list item Large", click_method="global")
        assert form["size"] == "Large"
    else:
        point_at_everything(app, form)


@pytest.fixture
def second_output(seat):
    if len(seat.ask("-t", "get_outputs")) == 1:
        seat.ask("create_output")
    seat.ask("output HEADLESS-2 resolution 1400x1400 scale 2 position 1280 100")
    yield
    seat.ask("output HEADLESS-2 transform normal; focus output HEADLESS-1")


@pytest.mark.parametrize("toolkit", ["chromium"])
def test_a_page_on_a_second_output_of_twice_the_density(second_output, app, form, seat, agent):
    seat.tell(form.pid, "move to output HEADLESS-2")
    shown = Pointing(agent).call("status")["topology"]["displays"][1]
    assert (shown["origin_x"], shown["origin_y"], shown["width_points"]) == (1280, 100, 700)
    eventually(lambda: form.tell("state") and Pointing(agent).bounds(form.pid, "Save")["x"] > 1280)
    app.state()
    point_at_everything(app, form)


def test_a_screenshot_is_upright_however_the_output_is_turned(second_output, app, form, seat):
    upright = app.last.image
    seat.tell(form.pid, "move to output HEADLESS-2, focus")
    for transform in ("90", "180", "flipped", "flipped-270"):
        seat.ask(f"output HEADLESS-2 transform {transform}")
        difference = ImageChops.difference(app.state().image, upright).convert("L")
        assert ImageStat.Stat(difference).mean[0] < 5, transform


def colours(reply):
    return {colour for _, colour in reply.image.getcolors(100_000)}


def test_a_cover_is_blanked_and_takes_no_click(cover, app, form, seat):
    seat.tell(form.pid, "floating disable")
    seat.tell(cover.pid, "resize set 600 800, move position 0 0")
    eventually(lambda: app.state().image.getpixel((900, 5)) != (0, 0, 0))
    assert app.last.image.getpixel((300, 300)) == (0, 0, 0)
    assert MAGENTA not in colours(app.last)
    # A tiled window stays below those that float, even with the focus.
    assert "under another app's window" in app.fails("click", "button Save", click_method="global")
    assert (form["events"], cover["clicks"]) == ([], 0)


def test_a_cover_does_not_show_while_sway_waits_for_it_to_take_a_new_size(cover, app, form, seat):
    app.state()
    cover.system.suspend()
    try:
        seat.tell(cover.pid, "resize set 1210 730, move position 1200 700")
        assert MAGENTA not in colours(app.state())
    finally:
        cover.system.resume()


def test_a_window_on_another_workspace_has_no_screenshot(cover, app, form, seat):
    seat.tell(form.pid, "move to workspace elsewhere")
    assert app.state().png is None
    assert app.click("button Save").route == "accessibility"
    assert (form["events"], app.last.png) == (["Save"], None)


@pytest.mark.parametrize("form_env", [ON_XWAYLAND])
def test_an_xwayland_window_has_its_own_pixels_under_a_cover(cover, app):
    assert len(colours(app.last)) > 50
    assert MAGENTA not in colours(app.last)
