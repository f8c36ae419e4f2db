"""After any run of actions, what is served from the last snapshot equals a fresh one."""

import asyncio
import random

from deskhand.drivers.base import Direction
from deskhand.engine import Session, commands
from deskhand.keys import Chord
from deskhand.tree.nodes import State
from deskhand.tree.roles import COLLECTIONS, Role

STEPS = 20


def random_command(tree, chance):
    usable = [n for n in tree.nodes[2:] if State.DISABLED not in n.states and n.name]
    node = chance.choice([n for n in usable if n.role not in {Role.WINDOW, Role.DIALOG}])
    if node.role in COLLECTIONS:
        return commands.Scroll(node.id, chance.choice([Direction.DOWN, Direction.UP]), 1.0)
    if node.role in {Role.SLIDER, Role.SPIN_BUTTON, Role.TEXT_AREA}:
        return commands.Fill(node.id, str(chance.randrange(100)))
    if node.role is Role.STATIC_TEXT:
        return commands.Press(Chord("Tab"))
    return commands.Click(node.id)


def test_what_is_served_equals_a_fresh_read(desktop, app, form, xserver, toolkit):
    """Between Deskhand's actions the app changes itself, is moved, and is scrolled by a person."""
    chance, window = random.Random(toolkit), xserver.window(form.pid)

    def interfere(step):
        place = (chance.randrange(400), chance.randrange(30, 200))
        chance.choice(
            [
                lambda: None,
                lambda: form.tell("insert", f"B{step}") if step % 3 == 0 else None,
                lambda: xserver.run("xdotool", "windowmove", window, *place),
                lambda: xserver.run(
                    "xdotool", "mousemove", "--window", window, 200, 290, "click", 5
                ),
            ]
        )()

    async def run():
        session = await Session.open(desktop.env)
        target = await session.find_app(str(form.pid))
        reused = 0
        for step in range(STEPS):
            tree = (await session.snapshot(target)).tree
            await session.perform(target, random_command(tree, chance))
            if not form["dialog"] and not (await session.snapshot(target)).popups:
                interfere(step)
            async with session._observing(target) as observer:
                # While the app is still moving, two snapshots differ however they were made.
                while (served := await observer.snapshot()) is not await observer.snapshot():
                    await asyncio.sleep(0.01)
                events = observer.access.events
                fresh = await observer.snapshot(afresh=True)
                if fresh.pictures == served.pictures and observer.access.events == events:
                    reused += 1
                    assert fresh.tree.nodes == served.tree.nodes, f"step {step}"
        await session.close()
        return reused

    assert asyncio.run(run()) > STEPS // 3
