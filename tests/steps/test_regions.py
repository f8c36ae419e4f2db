"""What a step or a query is `within` must be there, and is never the whole app by accident."""

import pytest
from support.memory import widget

from deskhand.errors import BadArgument
from deskhand.steps.parsing import parse_step
from deskhand.steps.placeholders import Placeholders


@pytest.mark.parametrize("claim", ['"Ready" is shown', '"Error" is not shown'])
def test_an_element_that_has_gone_bears_out_no_claim(desk, pad, claim):
    steps = desk.steps(pad)
    within = steps.id("Ready")
    steps.step(expect={"that": claim, "within": within})
    pad.tops[0].children.remove(pad["Ready"])
    assert steps.attempt(expect={"that": claim, "within": within})["status"] == "error"


def test_a_cell_that_is_out_of_view_is_not_the_whole_app(desk):
    row = widget("table_row", "", widget("table_cell", "A1", value="3", states="sheet"))
    sheet = widget("table", "Sheet 1", row, states="sheet")
    steps = desk.steps(desk.driver.start("sums", sheet, widget("static_text", "Total")))
    result = steps.attempt(expect={"that": '"Total" is shown', "within": "B200"})
    assert (result["status"], "out of view" in result["detail"]) == ("error", True)


@pytest.mark.parametrize(
    "step", [{"click": "${env.a}"}, {"expect": {"that": "Ada is shown", "within": "${env.a}"}}]
)
def test_an_empty_placeholder_names_nothing(step):
    with pytest.raises(BadArgument, match="is empty"):
        parse_step(step).resolved(Placeholders(env={"a": ""}).resolve)
