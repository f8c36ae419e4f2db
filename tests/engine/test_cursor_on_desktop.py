"""The agent's cursor, as a person sees it beside a real MCP server's actions."""

import pytest
from PIL import Image
from support.agent import DESKHAND, Driven, Pointing, connect
from support.waiting import eventually
from xcffib import xproto

from deskhand.drivers.linux.x11.display import ALL_BITS, raw_reply
from deskhand.drivers.overlay.sprite import FILL
from deskhand.settings import PRIVATE_DESKTOP_VARIABLE

pytestmark = pytest.mark.parametrize("toolkit", ["gtk3"])


def has_arrow(image):
    return FILL in {colour for _, colour in image.convert("RGB").getcolors(1 << 24)}


def around(xserver, box):
    area = (box["x"], box["y"], box["width"] // 2 + 40, box["height"] + 40)
    request = xserver.core.GetImage(
        xproto.ImageFormat.ZPixmap, xserver.display.root, *area, ALL_BITS
    )
    return Image.frombytes("RGB", area[2:], raw_reply(request)[32:], "raw", "BGRX")


def test_it_goes_to_the_target_stays_out_of_pictures_and_ends_with_the_turn(desktop, form, xserver):
    own = {name: value for name, value in desktop.env.items() if name != PRIVATE_DESKTOP_VARIABLE}
    with connect(own, "--tools", "indexed,screen") as agent:
        app = Driven(agent, form.pid, "button Save")
        box = Pointing(agent).bounds(form.pid, "Save")
        assert app.click("button Save").effect == "confirmed"
        eventually(lambda: has_arrow(around(xserver, box)))
        assert not has_arrow(app.state().image)
        assert not has_arrow(agent.call("computer_use_observe", display_id=1).image)
        eventually(lambda: has_arrow(around(xserver, box)))
        assert desktop.launch([DESKHAND, "turn-ended"]).wait(30) == 0
        eventually(lambda: not has_arrow(around(xserver, box)), 20)
