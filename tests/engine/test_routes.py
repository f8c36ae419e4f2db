import pytest

from deskhand.drivers.base import Quirks
from deskhand.drivers.capabilities import Capability
from deskhand.engine.commands import ClickMethod
from deskhand.engine.routes import Routes
from deskhand.errors import Refused
from deskhand.settings import Choices, Settings

TAKES_ALL = Quirks(window_keys=True, window_clicks=True, window_wheel=True)
RELUCTANT = Quirks(window_keys=True, keys_on_request=True, clicks_on_request=True)


def routes(quirks, mode="polite", unsupported=()):
    return Routes(quirks, unsupported, Settings.choose({}, Choices(mode), private=False))


@pytest.mark.parametrize(
    ("table", "keys_click_wheel_move"),
    [
        (routes(TAKES_ALL), "window window window foreground"),
        (routes(Quirks()), "foreground foreground foreground foreground"),
        (routes(TAKES_ALL, unsupported=[Capability.WINDOW_INPUT]), " ".join(["foreground"] * 4)),
        (routes(RELUCTANT), "foreground foreground foreground foreground"),
        (routes(RELUCTANT, "background"), "window foreground foreground foreground"),
    ],
)
def test_the_route_of_each_kind_of_input(table, keys_click_wheel_move):
    assert [table.keys, table.click(), table.wheel, table.move] == keys_click_wheel_move.split()


def test_a_click_method_gets_its_route_or_is_refused():
    assert routes(RELUCTANT).click(ClickMethod.APP_POST) == "window"
    assert routes(TAKES_ALL, "takeover").click(ClickMethod.GLOBAL) == "foreground"
    for method, says in {"app_post": "ignores it", "global": "needs --input takeover"}.items():
        with pytest.raises(Refused, match=says):
            routes(Quirks()).click(ClickMethod(method))
