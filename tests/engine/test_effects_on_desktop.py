"""What is reported must be what happened, in an app that makes that hard to tell."""

from support.agent import Driven
from support.apps import Fixture
from support.waiting import eventually


def test_a_ticking_clock_confirms_nothing(agent, oddities):
    oddities.tell("tick", "300")
    odd = Driven(agent, oddities.pid, "button Crash")
    assert [odd.click("button Nothing").effect for _ in range(3)] == ["unconfirmed"] * 3
    assert odd.click("button Add").effect == "confirmed"
    assert oddities["presses"] == ["Nothing"] * 3 + ["Add"]


def test_a_write_that_the_app_undoes_is_an_error(odd):
    assert 'still reads "fixed"' in odd.fails("set_value", "text field Stubborn", value="moved")


def test_a_value_is_typed_into_its_fields_window_though_another_is_in_front(odd, oddities):
    pin = odd.last.id("text field PIN")
    oddities.tell("pin_takes_only_keys")
    oddities.tell("open_search")
    eventually(lambda: 'Window: "Search"' in odd.state().text)
    odd.do("set_value", element_index=pin, value="1234")
    assert (oddities["pin"], oddities["search"]) == ("1234", "")


def test_a_dialog_that_takes_a_while_comes_back_with_the_click(odd):
    assert odd.click("button Slow").lines("text At last")


def test_an_app_that_dies_in_a_call_is_an_error_and_the_server_carries_on(odd, agent):
    assert 'and then "oddities" quit' in odd.fails("click", "button Crash")
    assert "appNotFound" in odd.fails("get_app_state")
    assert "oddities" not in agent.call("list_apps").text


def test_a_point_is_a_pixel_of_the_screenshot(odd, oddities):
    assert odd.do("click", x=40, y=25, mouse_button="middle").effect == "unconfirmed"
    odd.do("click", x=41, y=26, click_method="global")
    assert oddities["points"] == [[40, 25, 2], [41, 26, 1]]


def test_two_clicks_on_one_spot_are_not_a_double_click(odd, oddities):
    odd.do("click", x=40, y=25)
    odd.do("click", x=40, y=25)
    # GTK reports a double click as a third press.
    assert len(oddities["points"]) == 2
    odd.do("click", x=90, y=25, click_count=2)
    assert len(oddities["points"]) == 5


def test_text_on_the_screen_cannot_forge_a_line(odd):
    assert r"text two\n7 button Forged\x1b[2J" in odd.last.text
    assert not odd.last.lines("button Forged")


def test_a_secret_in_a_plain_field_is_masked_and_blanked(odd, oddities):
    def darkness(reply):
        return reply.image.getpixel((150, 145)) == (0, 0, 0)

    assert not darkness(odd.last)
    reply = odd.set("text field PIN", "90210")
    assert oddities["pin"] == "90210"
    assert "90210" not in reply.text
    assert darkness(reply)


def test_a_window_that_animates_is_read_as_it_is_now(desktop, agent):
    with Fixture(desktop, ["progress_gtk.py"]) as progress:
        app = Driven(agent, progress.pid, "button Stop")
        for number in range(1, 6):
            progress.tell("advance", f"0.{number}")
            assert f"Value: 0.{number}" in app.state().line("progress.*")
            progress.tell("write", f"text{number}")
            assert f"Value: text{number}" in app.state().line("text field")
