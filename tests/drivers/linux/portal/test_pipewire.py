import struct

from hypothesis import given
from hypothesis import strategies as st

from deskhand.drivers.linux.portal.pipewire import agreed_format

OBJECT = (0, 15, 0x40003, 4)
BGRX, SIZE = (0x20001, 0, 4, 3, 8, 0), (0x20003, 0, 8, 10, 1280, 800)
SIZE_AS_CHOICE = (0x20003, 0, 24, 19, 0, 0, 8, 10, 1280, 800)


def pod(*words):
    return struct.pack(f"={len(words)}I", *words)


def test_a_format_is_read_whether_or_not_its_values_are_still_choices():
    for size in (SIZE, SIZE_AS_CHOICE):
        assert agreed_format(pod(*OBJECT, *BGRX, *size)) == ("BGRX", (1280, 800))


def test_pixels_that_were_not_asked_for_are_no_format():
    assert agreed_format(pod(*OBJECT, 0x20001, 0, 4, 3, 2, 0, *SIZE)) is None


@given(st.binary(max_size=39))
def test_too_little_is_no_format(rest):
    assert agreed_format(pod(*OBJECT) + rest) is None
