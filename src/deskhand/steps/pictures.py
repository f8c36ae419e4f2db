"""Takes the screenshot that a caller asks for, whose pixels its points then are."""

from deskhand.engine import Screenshot, Snapshot
from deskhand.errors import NotReady
from deskhand.steps.resolver import Resolver
from deskhand.tree.nodes import Node, State
from deskhand.tree.text import mention


async def screenshot(resolver: Resolver, within: str | None) -> Screenshot:
    """The app's window, or one element of it."""
    await resolver.session.request_capture()
    region = await resolver.region(within)
    return await picture_of(resolver, await resolver.snapshot(), region, for_points=True)


async def picture_of(
    resolver: Resolver, now: Snapshot, region: Node | None, *, for_points: bool
) -> Screenshot:
    if region:
        region = now.tree.by_key.get(region.key, region)
        is_drawn = region.bounds and State.OFFSCREEN not in region.states
        if not is_drawn or now.window_of(region) != now.window:
            raise NotReady(
                f"{mention(region)} is not in view in the front window. Scroll to it, or choose "
                "its window."
            )
    within = region.bounds if region else None
    shot = await resolver.session.screenshot(now, for_points=for_points, within=within)
    if not shot:
        raise NotReady("The app has no window that is drawing. Restore it, and try again.")
    return shot
