"""The engine's command for each kind of step."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from deskhand.drivers.base import Button, Direction
from deskhand.engine import commands
from deskhand.engine.commands import Command
from deskhand.judge.base import Kind
from deskhand.keys import parse_chord
from deskhand.steps.points import Aim, aim_of
from deskhand.steps.step import Step, StepKind, menu_path
from deskhand.tree.nodes import Node

_WANTED_FOR = {
    **dict.fromkeys((StepKind.CHECK, StepKind.UNCHECK), Kind.CHECK),
    StepKind.FILL: Kind.FILL,
    StepKind.SELECT_TEXT: Kind.REGION,
    StepKind.SELECT: Kind.SELECT,
    StepKind.SCROLL: Kind.SCROLL,
    **dict.fromkeys((StepKind.HOVER, StepKind.DRAG, StepKind.RIGHTCLICK), Kind.HOVER),
}
_THREE_LINES_PIXELS = 54


def wanted_for(step: Step, aim: Aim) -> Kind:
    """What the judge is told that one of the step's targets is for. Anything has points."""
    return Kind.REGION if aim.is_point else _WANTED_FOR.get(step.kind, Kind.CLICK)


def command_for(step: Step, nodes: Sequence[Node | None], folder: Path, home: Path) -> Command:
    """The command of a step that acts.

    `nodes` are what its targets or its window turned out to mean, and None for a pixel. A path is
    taken from `folder`, and `~` is `home`.
    """
    # An empty cell has no id, only its address.
    elements = [n.id if n.id >= 0 else commands.Cell(n.name) for n in nodes if n]
    targets = [_target(aim_of(t), node) for t, node in zip(step.targets, nodes, strict=False)]
    match step.kind:
        case StepKind.CLICK:
            return commands.Click(targets[0], modifiers=step.modifiers)
        case StepKind.DBLCLICK:
            return commands.Click(targets[0], count=2, modifiers=step.modifiers)
        case StepKind.RIGHTCLICK:
            return commands.Click(targets[0], Button.RIGHT, modifiers=step.modifiers)
        case StepKind.CHECK | StepKind.UNCHECK:
            return commands.SetChecked(elements[0], step.kind is StepKind.CHECK)
        case StepKind.HOVER:
            return commands.Hover(targets[0])
        case StepKind.MOUSE if step.point:
            return commands.Hover(commands.ScreenPoint(step.point))
        case StepKind.DRAG:
            return commands.Drag(targets[0], targets[-1], tuple(targets[1:-1]), step.modifiers)
        case StepKind.SCROLL if step.direction:
            return _scroll(targets[0], step.direction)
        case StepKind.FILL:
            return commands.Fill(elements[0], step.value)
        case StepKind.SELECT:
            return commands.Select(elements[0], step.value)
        case StepKind.MENU:
            return commands.Menu(menu_path(step.value))
        case StepKind.TYPE:
            return commands.Type(step.value)
        case StepKind.PRESS:
            return commands.Press(parse_chord(step.value))
        case StepKind.SELECT_TEXT:
            return commands.SelectText(elements[0], step.value, step.caret)
        case StepKind.PASTE:
            return commands.Paste(step.value)
        case StepKind.CHOOSE_FILE:
            path = re.sub(r"^~(?=[/\\]|$)", lambda _: str(home), step.value)
            return commands.ChooseFile(Path(os.path.abspath(folder / os.path.expanduser(path))))
        case StepKind.WINDOW:
            window = nodes[0].id if nodes and nodes[0] else None
            return commands.Arrange(window, step.action, step.size, step.point)
    raise ValueError(f"{step.label} has no command")


def _target(aim: Aim, node: Node | None) -> commands.Target:
    if not node:
        assert aim.pixel
        return commands.ScreenshotPoint(*aim.pixel, must_be_unchanged=True)
    element = node.id if node.id >= 0 else commands.Cell(node.name)
    return commands.ElementPoint(element, *aim.shares) if aim.shares else element


def _scroll(target: commands.Target, direction: Direction) -> Command:
    if isinstance(target, int | commands.Cell):
        return commands.Scroll(target, direction, pixels=_THREE_LINES_PIXELS)
    pixels = direction.sign * _THREE_LINES_PIXELS
    return commands.Wheel(target, *((pixels, 0) if direction.is_vertical else (0, pixels)))
