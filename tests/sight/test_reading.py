"""What the worker makes of pictures whose contents are known, since the test has drawn them."""

import random
import re
import string
import sys

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from deskhand.sight.request import Request, Subject
from deskhand.sight.worker import glyphs
from deskhand.sight.worker.fitting import trimmed
from deskhand.sight.worker.layout import group_of
from deskhand.sight.worker.redrawing import Redrawer
from deskhand.sight.worker.surfaces import Scene
from deskhand.sight.worker.transcriber import Transcriber
from deskhand.tree.geometry import Rect
from deskhand.tree.lookalikes import UNREAD_DIGIT
from deskhand.tree.nodes import State
from deskhand.tree.outline import describe

needs_dejavu = pytest.mark.skipif(sys.platform != "linux", reason="it needs DejaVu's fonts")


class Drawing:
    def __init__(self, transcriber, size=(400, 240), ground="#dddddd", ink="black", points=14):
        self.image, self.ink = Image.new("RGB", size, ground), ink
        self.pen, self.font = ImageDraw.Draw(self.image), ImageFont.load_default(points)
        self._transcriber = transcriber

    def text(self, x, y, text, colour=None, anchor="lm"):
        self.pen.text((x, y), text, colour or self.ink, self.font, anchor)

    def box(self, x, y, width, height, fill="white", outline="#777777"):
        self.pen.rectangle((x, y, x + width, y + height), fill, outline)

    def nodes(self, subject=Subject.WINDOW, told=()):
        request = Request(subject, self.image.size, self.image.tobytes(), told)
        return group_of(Scene(request), self._transcriber).children

    def lines(self, subject=Subject.WINDOW, told=()):
        return [describe(n) for top in self.nodes(subject, told) for n in top.walk()]


@pytest.fixture(scope="module")
def loaded():
    return Transcriber()


@pytest.fixture
def transcriber(loaded):
    """One whose search for fonts is not worn out by those of another test."""
    loaded.recogniser._redrawer = Redrawer()
    return loaded


@pytest.fixture
def drawing(transcriber):
    return Drawing(transcriber)


@pytest.mark.parametrize(
    ("ground", "ink", "paper", "face"),
    [("#dddddd", "black", "white", "#cccccc"), ("#333333", "white", "#1c1c1c", "#555555")],
)
def test_controls_are_told_by_their_boxes_in_a_light_theme_and_a_dark(
    transcriber, ground, ink, paper, face
):
    drawing = Drawing(transcriber, ground=ground, ink=ink)
    drawing.text(10, 62, "Street")
    drawing.box(80, 50, 200, 24, paper)
    drawing.text(86, 62, "Mill Lane 7")
    drawing.box(80, 100, 90, 26, face)
    drawing.text(125, 113, "Send", anchor="mm")
    assert [line.split(" [")[0] for line in drawing.lines()] == [
        'static_text "Street"',
        'text_field value="Mill Lane 7"',
        'button "Send"',
    ]


def test_a_caret_gives_the_focus_and_is_no_letter(drawing):
    for y, text in ((50, "Anna"), (90, "")):
        drawing.box(80, y, 200, 24)
        drawing.text(86, y + 12, text)
        end = 87 + drawing.font.getlength(text)
        drawing.pen.line((end, y + 3, end, y + 21), "black")
    assert drawing.lines() == [f'text_field value="{v}" [focused seen]' for v in ("Anna", "")]


def test_a_box_is_on_only_with_a_mark_in_it(drawing):
    for y, name in ((50, "Gift"), (80, "Urgent")):
        drawing.box(20, y, 13, 13)
        drawing.text(40, y + 7, name)
    drawing.pen.line((23, 87, 26, 90, 31, 83), "black", 2)
    assert drawing.lines() == [
        'check_box "Gift" [checked=off seen]',
        'check_box "Urgent" [checked=on seen]',
    ]


def test_ruled_cells_are_a_table_in_which_an_empty_cell_keeps_its_column(drawing):
    rows = [["Item", "Count", "Price"], ["Bolt", "", "0.25"], ["Nut", "12", "-3.10"]]
    for row, texts in enumerate(rows):
        for column, text in enumerate(texts):
            x, y = 20 + column * 100, 50 + row * 24
            drawing.box(x, y, 100, 24, "white" if row else "#c4c4c4")
            drawing.text(x + 6, y + 12, text)
    (table,) = drawing.nodes()
    assert [[cell.name for cell in row.children] for row in table.children] == rows
    assert all(State.HEADER in cell.states for cell in table.children[0].children)


def test_a_round_icon_is_no_radio_button_unless_an_empty_one_is_there_too(drawing):
    def dot(y, name, is_on):
        drawing.pen.ellipse((20, y, 34, y + 14), "white", "#444444")
        drawing.pen.ellipse((24, y + 4, 30, y + 10), "black" if is_on else "white")
        drawing.text(42, y + 7, name)

    dot(50, "Sign in", is_on=True)
    assert drawing.lines() == ['static_text "Sign in" [seen]']
    dot(80, "Stay out", is_on=False)
    assert [line[-17:] for line in drawing.lines()] == ["[checked=on seen]", "checked=off seen]"]


@pytest.mark.parametrize("text", ["Items: 0", "Illinois", "wc -l", "B8O0", "1O0", "Total l2"])
@pytest.mark.parametrize("points", [13, 18])
def test_a_letter_is_neither_dropped_nor_surely_taken_for_a_digit(transcriber, text, points):
    drawing = Drawing(transcriber, points=points)
    drawing.text(10, 60, text)
    (node,) = drawing.nodes()
    assert len(node.name.replace(" ", "")) == len(text.replace(" ", ""))
    assert node.doubts or re.findall(r"\d+", node.name) == re.findall(r"\d+", text)


@needs_dejavu
def test_an_o_among_digits_is_doubted_in_a_typewriter_font_and_a_zero_is_not(drawing):
    drawing.font = ImageFont.truetype("DejaVuSansMono.ttf", 13)
    for line, text in enumerate(("got B8O0", "at 1O5", "got B800", "sum 10.50")):
        drawing.text(10, 60 + line * 40, text)
    assert [node.name for node in drawing.nodes() if not node.doubts] == ["got B800", "sum 10.50"]


@needs_dejavu
@pytest.mark.parametrize("font", ["DejaVuSans.ttf", "DejaVuSans-Bold.ttf"])
def test_a_letter_is_doubted_among_digits_that_touch_it(drawing, font):
    drawing.font = ImageFont.truetype(font, 14)
    for line, text in enumerate(("Qty: 80O", "Try 9l", "Warranty 72O", "Qty: 09I", "Try 840")):
        drawing.text(10, 60 + line * 35, text)
    assert [node.name for node in drawing.nodes() if not node.doubts] == ["Try 840"]


@needs_dejavu
def test_a_lone_zero_is_proven_by_the_words_around_it():
    drawing = Drawing(Transcriber())
    drawing.font = ImageFont.truetype("DejaVuSans.ttf", 14)
    drawing.text(10, 62, "Quantity")
    drawing.box(80, 50, 200, 24)
    drawing.text(86, 62, "0")
    assert [(node.value, node.doubts) for node in drawing.nodes()][-1] == ("0", ())


def test_a_number_in_a_font_that_is_not_installed_is_read_but_not_trusted(drawing):
    for line, text in enumerate(("Total 105", "Total due")):
        drawing.text(10, 60 + line * 40, text)
    read = [(node.name, node.doubts) for node in drawing.nodes()]
    assert read == [("Total 105", ("105",)), ("Total due", ())]


@needs_dejavu
def test_small_bold_digits_are_no_dots(drawing):
    drawing.font = ImageFont.truetype("DejaVuSans-Bold.ttf", 11)
    drawing.box(80, 50, 200, 24)
    drawing.text(86, 62, "00")
    assert [node.value for node in drawing.nodes()] == ["00"]


def test_a_row_of_dots_is_a_secret_of_that_length(drawing):
    drawing.box(80, 50, 200, 24)
    for x in range(86, 86 + 9 * 7, 9):
        drawing.pen.ellipse((x, 59, x + 5, 64), "black")
    (field,) = drawing.nodes()
    assert (State.SECRET in field.states, len(field.value)) == (True, 7)


def test_what_the_tree_tells_of_is_not_read_again(drawing):
    drawing.text(10, 60, "Told already")
    drawing.text(10, 120, "Only drawn")
    assert drawing.lines(Subject.REGION, (Rect(0, 45, 200, 30),)) == [
        'static_text "Only drawn" [seen]'
    ]


@needs_dejavu
def test_a_line_that_its_box_cuts_is_doubted(drawing):
    drawing.font = ImageFont.truetype("DejaVuSans.ttf", 14)
    drawing.box(20, 50, 200, 80)
    for y, text in ((62, "Apples 12"), (84, "Pears 25"), (106, "Plums 37"), (129, "Limes 48")):
        drawing.text(26, y, text)
    drawing.pen.rectangle((0, 131, 400, 240), "#dddddd")
    (pane,) = drawing.nodes()
    assert State.CLIPPED in pane.states
    assert [item.name for item in pane.children if not item.doubts] == [
        "Apples 12",
        "Pears 25",
        "Plums 37",
    ]


@needs_dejavu
@pytest.mark.parametrize("points", [8, 10, 14, 26])
def test_a_number_is_read_rightly_or_doubted_however_small_it_is(transcriber, points):
    chance, drawing = random.Random(points), Drawing(transcriber, (300, 40 * 12), points=points)
    drawing.font = ImageFont.truetype("DejaVuSans.ttf", points)
    numbers = [f"{chance.uniform(-9999, 9999):.2f}" for _ in range(11)]
    for line, number in enumerate(numbers, 1):
        drawing.text(10, line * 40 + 10, number)
    read = drawing.nodes()
    assert len(read) == len(numbers)
    sure = {
        node.name: number for node, number in zip(read, numbers, strict=True) if not node.doubts
    }
    assert list(sure) == list(sure.values())
    assert len(sure) == len(numbers) or points < 14


@needs_dejavu
def test_a_digit_that_is_partly_hidden_is_not_guessed(transcriber):
    chance, drawing = random.Random(0), Drawing(transcriber, (200, 40 * 41))
    drawing.font = ImageFont.truetype("DejaVuSans.ttf", 16)
    numbers = [str(chance.randrange(10_000, 99_999)) for _ in range(40)]
    for line, number in enumerate(numbers, 1):
        drawing.text(10, y := line * 40 + 10, number)
        x = 10 + drawing.font.getlength(number[:2])
        drawing.pen.rectangle((x, y - 7, x + 8, y + chance.randrange(-2, 4)), "#dddddd")
    pairs = [
        (n.name, number) for n, number in zip(drawing.nodes(), numbers, strict=True) if not n.doubts
    ]
    assert all(len(read) == 5 and (read == number or not read.isdigit()) for read, number in pairs)


@pytest.mark.parametrize("size", [(8, 8), (9, 300), (300, 9), (200, 200)])
@pytest.mark.parametrize("subject", Subject)
def test_noise_of_any_shape_is_answered_and_gives_no_sure_number(transcriber, size, subject):
    noise = Drawing(transcriber)
    noise.image = Image.frombytes("RGB", size, random.Random(1).randbytes(size[0] * size[1] * 3))
    nodes = [node for top in noise.nodes(subject) for node in top.walk() if not node.doubts]
    assert not any(c.isdigit() for node in nodes for c in f"{node.name}{node.value or ''}")


def test_a_minus_that_touches_its_lists_border_is_kept(drawing):
    drawing.box(20, 50, 200, 120)
    drawing.pen.line((21, 63, 25, 63), "black")
    for x, y, text in ((27, 62, "15"), (24, 82, "20"), (24, 102, "30")):
        drawing.text(x, y, text)
    (pane,) = drawing.nodes()
    assert pane.children[0].name == "-15"


def test_a_dash_in_a_field_does_not_leave_it_empty(drawing):
    drawing.box(80, 50, 200, 24)
    drawing.pen.line((85, 62, 89, 62), "black")
    (field,) = drawing.nodes()
    assert (field.value, field.doubts) == (UNREAD_DIGIT, (UNREAD_DIGIT,))


@pytest.mark.parametrize(
    ("colour", "states"), [("#ffb0b0", 0), ("#e06060", 0), ("#e0e0e0", 0), ("#c3c3c3", 2)]
)
def test_a_tinted_row_is_not_known_to_be_selected(drawing, colour, states):
    drawing.box(20, 50, 200, 120)
    drawing.pen.rectangle((21, 72, 219, 92), colour)
    for y, text in ((62, "alpha"), (82, "beta"), (102, "gamma")):
        drawing.text(26, y, text)
    (pane,) = drawing.nodes()
    assert len(pane.children[1].states & {State.SELECTABLE, State.SELECTED}) == states


@pytest.mark.parametrize(("fill", "is_doubted"), [("#1565c0", False), ("#a8c5ee", True)])
def test_a_coloured_button_that_is_faded_may_be_disabled(drawing, fill, is_doubted):
    drawing.text(20, 20, "Your order is ready")
    drawing.box(20, 50, 120, 34, fill, fill)
    drawing.text(80, 67, "Continue", "white", "mm")
    _, button = drawing.nodes()
    assert (button.name, State.MAY_BE_DISABLED in button.states) == ("Continue", is_doubted)


@pytest.mark.parametrize(("done", "is_doubted"), [(0, False), (80, True)])
def test_a_progress_bar_is_not_surely_an_empty_field(drawing, done, is_doubted):
    drawing.box(40, 50, 240, 24)
    if done:
        drawing.pen.rectangle((41, 51, 41 + done, 73), "#4a6984")
    (field,) = drawing.nodes()
    assert bool(field.doubts) == is_doubted


def test_figures_over_their_captions_are_no_table(drawing):
    lines = "12 48 35", "Open Closed Late", "56 17 94", "Bugs Ideas Chores"
    for row, line in enumerate(lines):
        for column, text in enumerate(line.split()):
            drawing.text(30 + column * 120, 40 + row * 26, text)
    assert [node.role for node in drawing.nodes()] == ["static_text"] * 12


def test_a_box_with_a_grey_tick_is_on(drawing):
    for y in (40, 70):
        drawing.box(20, y, 13, 13, "#dddddd")
        drawing.text(42, y + 7, "Audit trail")
    drawing.pen.line([(23, 46), (26, 50), (31, 43)], "#a8a8a8", 2)
    assert [State.CHECKED in box.states for box in drawing.nodes()] == [True, False]


@pytest.mark.parametrize("word", ["..", "DOcuments", "DocumentS"])
def test_two_dots_and_a_stray_capital_may_be_slips(drawing, word):
    drawing.text(20, 40, f"Sending {word} now")
    (text,) = drawing.nodes()
    assert text.doubts


def test_a_box_that_is_only_filled_with_a_colour_is_not_known_to_be_on(drawing):
    for y, fill, name in ((50, "green", "Sound"), (80, "white", "Light")):
        drawing.box(20, y, 13, 13, fill)
        drawing.text(42, y + 7, name)
    assert [re.findall(r"checked=(\w+)", line) for line in drawing.lines()] == [["mixed"], ["off"]]


def test_labels_that_stand_before_their_boxes_name_no_other_box(drawing):
    for x, name in ((20, "Read"), (82, "Write"), (144, "Run")):
        drawing.text(x, 57, name)
        drawing.box(x + 40, 50, 13, 13)
    assert [line for line in drawing.lines() if "check_box" in line] == []


@needs_dejavu
@pytest.mark.parametrize("points", range(12, 17))
def test_no_letter_or_digit_is_taken_for_a_hidden_one(points):
    font = ImageFont.truetype("DejaVuSans.ttf", points)

    def bullets(text):
        image = Image.new("L", (120, 40))
        ImageDraw.Draw(image).text((5, 5), text, 255, font)
        return glyphs.bullets(trimmed(np.array(image)))

    plain = string.ascii_letters + string.digits
    assert [text for c in plain for text in (c, c * 2) if bullets(text)] == []
    assert [bullets(mark * 6) for mark in "*●"] == [6, 6]


def test_a_plain_table_has_its_titles_its_short_rows_and_its_round_buttons(transcriber):
    drawing = Drawing(transcriber, (520, 260), "white")
    rows = [("Item", "Count", "Colour"), ("Pen", "24", "Blue"), ("Ink", "17", "Black")]
    rows += [("Nib", "35", "Gold"), ("Pad", "48", "")]
    for line, row in enumerate(rows):
        y = 30 + line * 42
        for x, text in zip((20, 160, 280), row, strict=True):
            drawing.text(x, y, text)
        if line:
            drawing.pen.rounded_rectangle((400, y - 15, 490, y + 15), 8, "#e5e7eb")
            drawing.text(445, y, "Remove", anchor="mm")
    (table,) = drawing.nodes()
    titles, *body = ([part.name for part in row.children] for row in table.children)
    assert [tuple(titles), *body] == [rows[0], *([*row, "Remove"] for row in rows[1:])]
    assert State.HEADER in table.children[0].children[0].states
    assert {row.children[-1].role for row in table.children[1:]} == {"button"}


@pytest.mark.parametrize(("points", "colour", "degrees"), [(14, "black", 90), (48, "#e6e6e6", 30)])
def test_a_second_reading_finds_a_word_that_is_turned(transcriber, points, colour, degrees):
    drawing = Drawing(transcriber, (400, 300), "white", points=points)
    drawing.text(200, 150, "UNPAID", colour, "mm")
    image = drawing.image.rotate(degrees, Image.BICUBIC, fillcolor="white")
    request = Request(Subject.WINDOW, image.size, image.tobytes(), is_second=True)
    assert "UNPAID" in [text.name for text in group_of(Scene(request), transcriber).children]
