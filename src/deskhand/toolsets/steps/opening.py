"""The `open` tool: it finds or launches an app, and attaches the other tools to it."""

from typing import Any

from deskhand.drivers.base import App
from deskhand.engine import commands, listing
from deskhand.errors import AppNotFound
from deskhand.headless.installed import find_installed, openable
from deskhand.settings import InputMode
from deskhand.specs.hooks import Hooks
from deskhand.specs.recording import Recording
from deskhand.specs.spec import Spec, check_hooks
from deskhand.steps import views
from deskhand.toolsets import parameters as p
from deskhand.toolsets.base import Arguments
from deskhand.toolsets.call import Call
from deskhand.toolsets.steps.attachment import Attachment

_LAUNCH_SECONDS = 60
_SHOWN_CHARACTERS = 2000


async def open_app(call: Call, given: Arguments) -> dict[str, Any]:
    is_launched = given["launch"] or given["file"] is not None
    if (given["app"] is not None and given["pid"]) or (is_launched and not given["app"]):
        raise p.invalid("give app or pid, not both; launch and file go with app.")
    file = check_hooks(call.under_folder(given["hooks"])) if given["hooks"] else None
    if file:
        call.session.check_input()
    session, query = call.session, given["app"] or str(given["pid"] or "")
    query = query or await _only_app(call)
    document = None if given["file"] is None else openable(given["file"], call.folder)
    command = find_installed(query, session.desktop).command(document) if is_launched else []
    await call.steps.detach()
    hooks = Hooks(file, session.desktop, session.secrets.mask, call.folder) if file else None
    recording = Recording(query, tuple(command), given["goal"] or "", file, call.folder)
    attachment = Attachment(App(0, query), recording, None, {})
    try:
        if hooks:
            spec = Spec(call.folder / "session.yaml", "computer session", query, hooks=file)
            data = await hooks.setup(spec.as_json())
            attachment = Attachment(attachment.app, recording, hooks, data)
        for secret in attachment.placeholders.secrets():
            session.secrets.add(secret)
        attachment.app = app = await (
            session.launch(command, _LAUNCH_SECONDS, cwd=call.folder, lasting=True)
            if command
            else session.find_app(query)
        )
        session.choose_window(app, None)
        snapshot = await session.snapshot(await session.acting_for(app), closely=True)
        by_default = session.settings.input is InputMode.TAKEOVER and bool(snapshot.window)
        by_default &= not session.why_no_input()
        if by_default if given["activate"] is None else given["activate"]:
            snapshot = (await session.perform(snapshot.app, commands.Raise())).after or snapshot
    except BaseException:
        await attachment.close()
        if hooks:
            await hooks.close()
        raise
    call.steps.attachment, recording.app = attachment, app.name
    names = [f"${{{name}}}" for name in attachment.placeholders.values]
    view = views.most_telling(snapshot.tree, _SHOWN_CHARACTERS)
    shown = {"aria": view.text, "omittedLines": view.coverage["omittedLines"]}
    note = {"note": text} if (text := await session.blindness_note(snapshot)) else {}
    return {"name": app.name, "pid": app.pid, "placeholders": names, **shown, **note}


async def _only_app(call: Call) -> str:
    """The name of the one app that has a window. Raises, listing them, if there are several."""
    shown = [entry for entry in await call.session.running_apps() if entry.windows]
    if len(shown) != 1:
        raise AppNotFound(f"Say which app to open. Running: {listing(shown) or 'nothing'}.")
    return shown[0].app.name
