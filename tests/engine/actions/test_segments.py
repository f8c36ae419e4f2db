"""Dates and times, which a page takes part by part."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import documents
from support.agent import Stepping
from support.trees import node

from deskhand.engine.actions.segments import split
from deskhand.errors import BadArgument

PAGE = """<label>Arrival <input id=day type=date></label>
<label>At <input id=time type=time></label>
<details id=more><summary>More</summary>Breakfast</details>
<script>state = () => ({day: day.value, time: time.value, more: more.open})</script>"""


def field(*hints):
    parts = (node("spin_button", placeholder=hint) for hint in hints)
    return node("text_field", "Day", *parts, placeholder="/".join(hints))


@given(st.dates(), st.permutations(["tt", "mm", "jjjj"]))
def test_a_date_with_its_year_first_goes_into_any_order(day, hints):
    parts = dict(zip(hints, split(field(*hints), day.isoformat()), strict=True))
    assert [int(parts[hint]) for hint in ("jjjj", "mm", "tt")] == [day.year, day.month, day.day]


@pytest.mark.parametrize("value", ["tomorrow", "3/14", "3/14/27", "2027/03/14"])
def test_a_date_in_another_form_is_refused_with_the_right_one(value):
    with pytest.raises(BadArgument, match="is written mm/dd/yyyy"):
        split(field("mm", "dd", "yyyy"), value)


def test_a_page_takes_a_date_and_a_time_and_unfolds(desktop, agents):
    with documents.page(desktop, PAGE, "--lang=en-US") as page:
        app = Stepping(agents())
        app.open(page.pid, "Arrival")
        app.step(fill={"target": "the arrival date", "value": "2027-02-01"})
        app.step(fill={"target": "At", "value": "1:00 PM"})
        assert "is on" in app.step(click="More")["detail"]
        assert page.tell("state") == {"day": "2027-02-01", "time": "13:00", "more": True}
        refused = app.attempt(fill={"target": "Arrival", "value": "03/32/2027"})
        assert (refused["status"], page["day"]) == ("error", "2027-02-01")
        app.step(fill={"target": "Arrival", "value": ""})
        assert page["day"] == ""
