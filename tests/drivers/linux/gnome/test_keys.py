import pytest
from support.portal_host import XWAYLAND
from support.waiting import eventually

WAYS = pytest.mark.parametrize("way", [{}, XWAYLAND], ids=["wayland", "xwayland"])
SOURCES = "Keyboard.getInputSourceManager()"


@pytest.fixture
def choose_layouts(person):
    def choose(*names, active=0):
        sources = [["xkb", name] for name in names]
        value = f"new imports.gi.GLib.Variant('a(ss)', {sources})"
        person.shell(f"{SOURCES}._settings._settings.set_value('sources', {value})")
        listed = f"Object.values({SOURCES}.inputSources).map(source => source.id)"
        eventually(lambda: person.shell(listed) == list(names))
        person.shell(f"{SOURCES}.inputSources[{active}].activate()")

    yield choose
    choose("us")


@WAYS
def test_chromium_takes_what_the_layout_lacks_by_its_number(agent, start, drive, way):
    form = start("chromium", **way)
    reply = drive(agent, form).set("text field Name", "Zoë 漢😀!")
    assert (form["name"], reply.route) == ("Zoë 漢😀!", "foreground")


def test_outside_a_field_such_text_is_refused_before_any_key(agent, start, drive):
    form = start("qt")
    app = drive(agent, form)
    app.click("list item Apple")
    assert '"é" (U+00E9)' in app.fails("type_text", text="Cé")
    assert form["fruit"] == "Apple"
    assert "no key for" in app.fails("press_key", key="ctrl+é")


def test_a_long_text_that_cannot_be_typed_is_refused_before_any_key(agent, start, drive):
    form = start("qt")
    app = drive(agent, form)
    app.click("text field Name")
    assert "U+6F22" in app.fails("type_text", text="x" * 300 + "漢")
    assert form["name"] == ""


@pytest.mark.parametrize(
    ("names", "active", "text"),
    [(["de"], 0, "Zyß @ä€"), (["us", "de"], 1, "Zyß ä"), (["us", "ru"], 1, "Жук 12")],
)
def test_the_active_layouts_own_characters_arrive(
    agent, start, drive, choose_layouts, names, active, text
):
    form = start("qt")
    app = drive(agent, form)
    app.set("text field Name", "old")
    app.click("text field Name")
    choose_layouts(*names, active=active)
    app.do("press_key", key="ctrl+a")
    assert app.do("type_text", text=text).route == "foreground"
    assert form["name"] == text


def test_a_character_of_a_layout_that_is_not_active_is_never_dropped(
    agent, start, drive, choose_layouts
):
    choose_layouts("us", "ru")
    form = start("qt")
    app = drive(agent, form)
    app.click("text field Name")
    assert "stopped after 1 characters" in app.fails("type_text", text="aжb")
    assert form["name"] == "a"
    page = start("chromium")
    drive(agent, page).set("text field Name", "aжb")
    assert page["name"] == "aжb"


@WAYS
@pytest.mark.parametrize("thief", ["letter", "overview"])
def test_typing_stops_when_something_else_takes_the_keyboard(
    person, agent, start, drive, way, thief
):
    letter, form = start("cover.py"), start("qt", **way)
    app = drive(agent, form)
    app.click("text field Name")
    typing = agent.start("type_text", app=app.app, text="x" * 3000)
    eventually(lambda: form["name"])
    if thief == "letter":
        person.activate(letter.window)
    else:
        person.shell("Main.overview.show()")
    assert "took the keyboard" in typing.result().text
    strays = letter["text"] + person.shell("Main.overview.searchEntry.text")
    person.leave_overview()
    # The one that had passed its check as the focus moved.
    assert len(strays) <= 1


def test_a_polite_agent_waits_for_the_person_and_stops_for_them(person, new_agent, start, drive):
    agent, form = new_agent(mode="polite"), start("qt")
    app = drive(agent, form)
    app.click("text field Name")

    def fidget(call):
        eventually(lambda: person.move_by(0, 1) or person.move_by(0, -1) or call.done(), pause=0.03)
        return call.result().text

    person.move_by(1, 0)
    assert "has kept using the desktop" in fidget(agent.start("type_text", app=app.app, text="x"))
    assert form["name"] == ""
    typing = agent.start("type_text", app=app.app, text="x" * 3000)
    eventually(lambda: len(form["name"]) > 50)
    assert "began to use" in fidget(typing)
    assert len(form["name"]) < 3000


@pytest.mark.parametrize("state", ["w.minimize()", "w.change_workspace_by_index(1, true)"])
def test_a_window_that_is_put_away_is_raised_for_good(person, agent, start, drive, state):
    start("gtk4", FORM_TITLE="Another")
    form = start("gtk3")
    app = drive(agent, form)
    person.with_window(form.window, state)
    eventually(lambda: app.state().png is None)
    app.do("perform_secondary_action", "standard window", action="Raise")
    assert person.arrangement()[0] == form.window
    app.do("press_key", key="ctrl+shift+k")
    assert form["events"] == ["Chord"]


def test_the_right_one_of_two_windows_with_one_title_gets_the_keys(agent, start, drive):
    forms = [start("gtk3") for _ in range(3)]
    for form in forms[:2]:
        drive(agent, form).do("press_key", key="ctrl+shift+k")
    assert [form["events"] for form in forms] == [["Chord"], ["Chord"], []]


@WAYS
@pytest.mark.parametrize(
    ("opening", "closing"),
    [
        ("Main.screenShield.lock(false)", "Main.screenShield.deactivate(false)"),
        ("Main.openRunDialog()", None),
        ("Main.panel.statusArea.dateMenu.menu.open()", None),
    ],
    ids=["lock", "prompt", "menu"],
)
def test_nothing_is_typed_or_captured_under_the_shell(
    person, agent, start, drive, way, opening, closing
):
    form = start("gtk3", **way)
    app = drive(agent, form)
    app.click("text field Name")
    person.shell(opening)
    try:
        eventually(lambda: person.shell("Main.modalCount"))
        assert agent.attempt("type_text", app=app.app, text="secret").is_error
        assert agent.attempt("click", app=app.app, x=50, y=50).is_error
        assert agent.attempt("get_app_state", app=app.app).png is None
        assert agent.attempt("computer_use_observe", display_id=1).is_error
        assert not person.shell("global.stage.key_focus?.text")
        assert person.shell("Main.modalCount")
    finally:
        person.shell(closing) if closing else person.press("Escape")
        eventually(lambda: not person.shell("Main.modalCount"))
    assert form["name"] == ""
