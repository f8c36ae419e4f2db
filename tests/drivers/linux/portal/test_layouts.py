import string

from hypothesis import given
from hypothesis import strategies as st

from deskhand.drivers.linux.portal.layouts import Stroke, parse
from deskhand.keys import Chord, parse_chord

CTRL, SHIFT, ALT_GR, KEY_Q, KEY_Y, KEY_A, KEY_Z = 29, 42, 84, 16, 21, 30, 44


def layouts(symbols):
    parts = {"keycodes": "evdev", "types": "complete", "compat": "complete"}
    parts["symbols"] = f"pc+{symbols}+inet(evdev)"
    sections = "".join(f'xkb_{part} {{ include "{name}" }};' for part, name in parts.items())
    return parse(f"xkb_keymap {{ {sections} }};".encode())


def test_each_ascii_character_has_a_stroke_of_its_own_in_an_english_layout():
    printing = string.ascii_letters + string.digits + string.punctuation + " "
    strokes = {layouts("us").stroke(Chord(character)) for character in printing}
    assert len(strokes - {None}) == len(printing)
    assert layouts("us").stroke(Chord("A")) == Stroke((SHIFT, KEY_A))


def test_a_german_layout_has_its_own_keys():
    german = layouts("de")
    assert german.stroke(Chord("z")) == Stroke((KEY_Y,))
    assert german.stroke(Chord("@")) == Stroke((ALT_GR, KEY_Q))
    assert german.stroke(Chord("Ω")) == Stroke((SHIFT, ALT_GR, KEY_Q))
    assert german.stroke(parse_chord("ctrl+y")) == Stroke((CTRL, KEY_Z))


def test_a_key_that_depends_on_the_active_layout_goes_by_keysym():
    assert layouts("us+de:2").stroke(Chord("z")) == Stroke((), ord("z"))
    assert layouts("us+de:2").stroke(Chord("a")) == Stroke((KEY_A,))
    assert layouts("us+ru:2").stroke(Chord("ж")) == Stroke((), 0x6D6)


def test_what_the_compositor_would_mistype_by_keysym_has_no_stroke():
    assert layouts("us+de:2").stroke(Chord("Ω")) is None


def test_a_shortcut_keeps_its_latin_key_beside_a_layout_that_has_none():
    assert layouts("ru+us:2").stroke(parse_chord("ctrl+a")) == Stroke((CTRL, KEY_A))


def test_a_key_that_num_lock_changes_has_no_stroke():
    strokes = [layouts("us").stroke(Chord(key)) for key in ("KP_1", "KP_End", "KP_Enter")]
    assert strokes == [None, None, Stroke((96,))]


@given(st.characters(min_codepoint=0x100, exclude_categories=["Cs"]))
def test_no_stroke_is_made_up_for_what_the_layout_lacks(character):
    assert layouts("us").stroke(Chord(character)) is None
