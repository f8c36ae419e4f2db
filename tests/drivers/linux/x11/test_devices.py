import asyncio

import pytest
from support.gestures import retype_by_shift_click
from support.waiting import eventually


@pytest.mark.parametrize("toolkit", ["qt"])
@pytest.mark.parametrize("addressed", [False, True])
def test_a_click_has_the_modifier_that_is_held(desktop, form, addressed):
    asyncio.run(retype_by_shift_click(desktop, form, addressed=addressed))
    eventually(lambda: form["name"] == "new")
