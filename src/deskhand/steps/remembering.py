"""The `remember` step, which takes an element's text for later steps to use."""

from deskhand.errors import Unclear
from deskhand.judge.base import Kind
from deskhand.steps.acting import picked
from deskhand.steps.resolver import Resolver
from deskhand.steps.step import Step
from deskhand.tree.nodes import State
from deskhand.tree.prose import prose
from deskhand.tree.roles import FIELDS
from deskhand.tree.text import mention, quoted


async def remember(resolver: Resolver, step: Step, seconds: float) -> None:
    pick, result = await resolver.find(step.targets[0], Kind.REGION, seconds), resolver.result
    assert pick.node
    assert result.after
    node = result.after.tree.in_clear(pick.node)
    if State.SECRET in node.states:
        raise Unclear(f"{mention(pick.node)} is secret, so its text is not read")
    if any(part.doubts or part.is_partial for part in node.walk()):
        raise Unclear(f"the text of {mention(pick.node)} could not be read whole and surely")
    is_valued = node.role in FIELDS or State.SHEET in node.states
    result.text = (node.value or "") if is_valued else prose([node])
    shown = quoted(resolver.session.secrets.mask(result.text))
    result.targets, result.details = [pick.node], [f"{picked(pick)} reads {shown}"]
