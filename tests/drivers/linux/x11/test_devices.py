import asyncio

import pytest
from support.gestures import retype_by_shift_click


@pytest.mark.parametrize("toolkit", ["qt"])
@pytest.mark.parametrize("addressed", [False, True])
def test_a_click_has_the_modifier_that_is_held(desktop, form, addressed):
    asyncio.run(retype_by_shift_click(desktop, form, addressed=addressed))
    assert form["name"] == "new"
