"""GTK 4.18 leaves padding out of positions, which shows in an only child's box."""

import pytest

from deskhand.drivers.linux.atspi.element import AtspiElement
from deskhand.drivers.linux.atspi.gtk4 import lost_padding
from deskhand.drivers.linux.atspi.protocol import Ref
from deskhand.tree.geometry import Rect


@pytest.mark.parametrize(
    ("size", "shift"), [((376, 476), (12, 12)), ((400, 492), (0, 4)), ((400, 462), (0, 0))]
)
def test_content_that_has_lost_a_row_is_not_taken_to_be_padded(size, shift):
    holder = AtspiElement(Ref(":1", "/window"), "window").child(Ref(":1", "/box"))
    holder.extents, holder.child_count = Rect(0, 0, 400, 500), 1
    assert lost_padding(Rect(0, 0, *size), holder) == shift
