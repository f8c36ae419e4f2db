"""The parts of sight that need no model: lasting keys, near secrets, and changes of pixels."""

import itertools

from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from deskhand.drivers.pictures import ImagePicture
from deskhand.sight import marks
from deskhand.sight.changes import changed_cells
from deskhand.sight.identity import Identities
from deskhand.sight.secrets import without_near_secrets
from deskhand.tree.geometry import Point, Rect
from deskhand.tree.lookalikes import may_be, shape
from deskhand.tree.nodes import Node, State
from deskhand.tree.redact import MASK
from deskhand.tree.roles import Role

NAMES = st.lists(st.sampled_from(["Ada", "Bob", "Cleo", "Dev", "Eve"]), unique=True)
SECRETS = st.text("abcdefghjkmnpqrtuvwxyz2346789", min_size=8, max_size=20)


def column(names, role=Role.BUTTON):
    return [Node("", role, name, bounds=Rect(0, 30 * n, 80, 20)) for n, name in enumerate(names)]


@given(NAMES, NAMES)
def test_a_name_keeps_its_key_wherever_it_moves_and_no_two_share_one(first, second):
    identities = Identities(itertools.count())
    before, after = ({n.name: n.key for n in identities.keyed(column(s))} for s in (first, second))
    assert len(set(after.values())) == len(second)
    assert all(after[name] == key for name, key in before.items() if name in after)


def test_a_text_that_changes_keeps_its_key_and_a_flat_button_stays_a_button():
    identities = Identities(itertools.count())
    (old,) = identities.keyed(column(["Open"]))
    (flat,) = identities.keyed(column(["Open"], Role.STATIC_TEXT))
    (new,) = identities.keyed(column(["Close"], Role.STATIC_TEXT))
    assert (flat.key, flat.role, new.key) == (old.key, Role.BUTTON, old.key)


@given(SECRETS, st.data())
def test_a_secret_with_one_slip_is_masked(secret, data):
    at = data.draw(st.integers(0, len(secret) - 1))
    slipped = secret[:at] + data.draw(st.sampled_from(["", "#", "##", "\n"])) + secret[at + 1 :]
    node = without_near_secrets(Node("", Role.STATIC_TEXT, f"GOT {slipped} OK"), [secret])
    assert MASK in node.name
    assert State.IN_CLEAR in node.states


def test_the_end_of_a_secret_in_a_field_that_has_scrolled_is_masked_and_a_label_is_not():
    field = Node("", Role.TEXT_FIELD, value="se-battery", states=frozenset({State.CLIPPED}))
    assert without_near_secrets(field, ["correct-horse-battery"]).value == MASK
    label = Node("", Role.STATIC_TEXT, "Password")
    assert without_near_secrets(label, ["password", "password123"]) == label


@given(st.text())
def test_a_shape_is_as_long_as_its_text(text):
    assert len(shape(text)) == len(text)


@given(st.integers(0, 10**9), st.integers(0, 10**9))
def test_a_number_that_was_read_surely_is_no_other(one, other):
    assert may_be(str(one), str(other)) == (one == other)


def pictures(draw):
    before = Image.new("RGB", (300, 200), "#dddddd")
    draw(ImageDraw.Draw(after := before.copy()))
    return ImagePicture(before), ImagePicture(after)


@given(st.integers(0, 150), st.integers(0, 150))
def test_words_are_a_change_and_a_caret_a_ring_or_a_tint_is_none(x, y):
    box = (x, y, x + 90, y + 30)
    assert changed_cells(*pictures(lambda pen: pen.text((x, y), "Saved", "black", font_size=13)))
    assert not changed_cells(*pictures(lambda pen: pen.line((x, y, x, y + 17), "black", 2)))
    assert not changed_cells(*pictures(lambda pen: pen.rectangle(box, outline="blue", width=2)))
    assert not changed_cells(*pictures(lambda pen: pen.rectangle(box, fill="#eeeeee")))


def test_words_look_like_words_and_rules_and_told_words_do_not():
    image = Image.new("RGB", (300, 200), "white")
    pen = ImageDraw.Draw(image)
    pen.rectangle((5, 5, 290, 190), outline="black")
    whole = Rect(0, 0, 300, 200)
    assert not marks.lines_of_words(image, whole)
    pen.text((40, 100), "Line 12, column 7", "black", font_size=13)
    assert [box.holds(Point(80, 108)) for box in marks.lines_of_words(image, whole)] == [True]
    assert not marks.lines_of_words(image, whole, [Rect(36, 96, 130, 24)])
