from hypothesis import given
from hypothesis import strategies as st

from deskhand.drivers.linux.atspi.protocol import Ref
from deskhand.drivers.linux.atspi.toolkits import GTK3, GTK4, QT
from deskhand.drivers.linux.wayland.margins import Spare
from deskhand.drivers.linux.wayland.matching import Layer, frames, match
from deskhand.drivers.linux.wayland.toplevels import Toplevel
from deskhand.tree.geometry import Rect

LEFT, RIGHT = Layer("left", Rect(0, 0, 9, 9)), Layer("right", Rect(20, 0, 9, 9))
BOTH = ("left", "right")


def test_two_windows_of_one_size_stay_unknown_even_if_one_is_active():
    assert match({1: BOTH, 2: BOTH}, [LEFT, RIGHT], {}, active=1) == {}


def test_a_look_alike_that_tells_of_no_window_keeps_the_other_unknown():
    assert match({1: BOTH}, [LEFT, RIGHT._replace(shown=False)], {}, active=None) == {}


def test_a_window_that_was_seen_alone_gives_its_twin_away():
    assert match({1: BOTH, 2: BOTH}, [LEFT, RIGHT], {1: "right"}, None) == {1: "right", 2: "left"}


def test_one_layer_goes_to_neither_of_two_windows_that_fit_it():
    assert match({1: ["left"], 2: ["left"]}, [LEFT], {}, active=1) == {}


def test_the_active_one_of_windows_that_lie_on_one_another_is_the_upper():
    layers = [LEFT, RIGHT._replace(surface=LEFT.surface)]
    assert match({1: BOTH, 2: BOTH}, layers, {}, active=2) == {2: "left", 1: "right"}


def test_a_window_keeps_its_layer_while_it_is_resized_but_not_once_another_fits():
    assert match({1: []}, [LEFT], {1: "left"}, None) == {1: "left"}
    assert match({1: ["right"]}, [LEFT, RIGHT], {1: "left"}, None) == {1: "right"}


@given(st.lists(st.tuples(st.integers(1, 4), st.booleans()), max_size=8), st.integers(0, 8))
def test_no_window_is_ever_given_anothers_layer(windows, active):
    """They open one by one, each with a size, and some tell the accessibility bus nothing."""
    known, layers = {}, []
    for number, (size, _) in enumerate(windows):
        layers.insert(0, Layer(str(number), Rect(number, 0, size, size)))
        fits = {
            n: [layer.key for layer in layers if layer.surface.width == side]
            for n, (side, tells) in enumerate(windows[: number + 1])
            if tells
        }
        known = match(fits, layers, known, active)
        assert all(key == str(window) for window, key in known.items())
        assert all(window in known for window, keys in fits.items() if len(keys) == 1)


def native(toolkit, content=(0, 0, 400, 300)):
    return Toplevel(Ref("", ""), "", (400, 300), Rect(*content), toolkit)


def test_a_windows_content_is_found_within_what_its_toolkit_draws_around_it():
    measured = {Spare(28, 29): 12}
    assert native(GTK4).bounds_in(Rect(100, 50, 428, 329), measured) == (114, 62, 400, 300)
    assert native(QT).bounds_in(Rect(100, 50, 406, 333), {}) == (103, 80, 400, 300)
    shadowed = native(GTK3, (26, 23, 348, 248))
    assert shadowed.bounds_in(Rect(100, 50, 800, 600), {}) == (152, 96, 696, 496)


def test_what_no_shadow_could_explain_gives_no_place():
    assert native(GTK4).bounds_in(Rect(100, 50, 430, 380), {}) is None
    assert native(GTK3).bounds_in(Rect(100, 50, 428, 329), {}) is None


def test_an_x11_window_is_in_a_surface_with_an_even_shadow_and_in_no_other_as_large():
    frame = Rect(430, 157, 420, 518)
    assert frames(Rect(369, 102, 542, 640), frame)
    assert not frames(Rect(380, 102, 542, 640), frame)
