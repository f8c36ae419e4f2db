"""The tools that look at the desktop, at pixels and at long texts."""

import contextlib
import json
from typing import Any

from deskhand.drivers.base import App, Window
from deskhand.engine import Screenshot
from deskhand.errors import DeskhandError
from deskhand.steps import pictures
from deskhand.steps.texts import PAGE_CHARACTERS, whole_text
from deskhand.toolsets import parameters as p
from deskhand.toolsets.base import Arguments, Result
from deskhand.toolsets.call import Call


async def apps(call: Call, _: Arguments) -> list[dict[str, Any]]:
    return [
        {"name": app.name, "pid": app.pid} | ({} if app.responding else {"responding": False})
        for app, _, _ in await call.session.running_apps(ping=True)
    ]


async def windows(call: Call, _: Arguments) -> dict[str, Any]:
    running, front = await call.session.running_apps(), await call.session.front_window()

    def entry(app: App, window: Window) -> dict[str, Any]:
        states = {
            "active": window.handle == front,
            "minimized": window.minimized,
            "maximized": window.maximized,
            "modal": window.modal,
        }
        place = {"position": "{},{}".format(*window.corner)} if window.placed else {}
        size = f"{window.bounds.width}x{window.bounds.height}"
        state = " ".join(word for word, holds in states.items() if holds) or "normal"
        named = {"app": app.name, "pid": app.pid, "title": window.title}
        return {**named, "size": size, **place, "state": state}

    return {"windows": [entry(app, window) for app, _, own in running for window in own]}


async def clipboard(call: Call, _: Arguments) -> dict[str, Any]:
    text = await call.session.clipboard_text()
    if text is None:
        return {"text": None, "note": "The clipboard holds no text."}
    cut = {"note": f"Only the first {PAGE_CHARACTERS:,} of {len(text):,} characters are given."}
    return {"text": text[:PAGE_CHARACTERS]} | (cut if len(text) > PAGE_CHARACTERS else {})


async def text(call: Call, given: Arguments) -> dict[str, Any]:
    attachment, offset = call.steps.attached, given["offset"] or 0
    within = _resolved(call, given["within"])
    if not (offset and attachment.text and attachment.text.within == within):
        attachment.text = await whole_text(call.resolver(), within)
    return attachment.text.page(offset)


async def screenshot(call: Call, given: Arguments) -> Result:
    if given["desktop"] and given["within"]:
        raise p.invalid("give within or desktop, not both.")
    async with call.steps.mutex:
        if not given["desktop"]:
            shot = await pictures.screenshot(call.resolver(), _resolved(call, given["within"]))
        else:
            now = None
            # An app that has quit is no reason to withhold the desktop.
            with contextlib.suppress(DeskhandError):
                now = await call.resolver(patience=0).snapshot()
            shot = await call.session.desktop_screenshot(now)
    return Result(_caption(shot), shot.png)


def _resolved(call: Call, words: str | None) -> str | None:
    return words and call.session.secrets.mask(call.steps.attached.placeholders.resolve(words))


def _caption(shot: Screenshot) -> str:
    facts = {"size": "{}x{}".format(*shot.size), "scale": round(shot.size[0] / shot.area.width, 3)}
    return json.dumps(facts, separators=(",", ":"))
