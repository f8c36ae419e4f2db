"""`deskhand demo`: Mousepad writes and saves a note, through the same tools that an agent uses."""

import asyncio
import os
import re
import time
from pathlib import Path

from deskhand.engine.session import Session
from deskhand.errors import DeskhandError
from deskhand.files import write_atomically
from deskhand.headless.desktop import PrivateDesktop
from deskhand.headless.programs import DESKTOP_PROGRAMS, Program, locate
from deskhand.toolsets.base import Result
from deskhand.toolsets.toolbox import Toolbox

_MOUSEPAD = Program("mousepad", ("mousepad",) * 3)
_NOTE = "Hello from Deskhand.\nGrüße, Привет, Γειά!\n"
_START_SECONDS = 60
_TRAITS = re.compile(r" \([a-z, ]+\)")


def demo(*, screenshot: Path = Path("deskhand-demo.png")) -> None:
    """Drive a real app on a private desktop, with nothing to configure.

    Args:
        screenshot: Where to save the picture of the result.
    """
    locate((*DESKTOP_PROGRAMS, _MOUSEPAD), os.environ.get("PATH", os.defpath))
    with PrivateDesktop() as private:
        print("Starting Mousepad on a private desktop")
        note = private.folder / "note.txt"
        pid = private.launch(["mousepad"], cwd=private.folder).pid
        last = asyncio.run(_write_note(private, str(pid), note))
        if not note.exists() or note.read_text(encoding="utf-8") != _NOTE:
            raise DeskhandError("The note on disk is not the one that was typed.")
    print(f"Checked: the file on disk holds exactly the {len(_NOTE)} characters typed")
    if not last.image:
        raise DeskhandError("Mousepad's window gave no screenshot.")
    write_atomically(screenshot, last.image)
    print(f"Screenshot: {screenshot}")


async def _write_note(private: PrivateDesktop, app: str, note: Path) -> Result:
    async with Toolbox(["indexed"], lambda: Session.open(private.env)) as tools:
        deadline = time.monotonic() + _START_SECONDS
        while "text area" not in (state := await tools.call("get_app_state", {"app": app})).text:
            if time.monotonic() > deadline:
                raise DeskhandError(f"Mousepad did not open. {state.text}")
            await asyncio.sleep(0.05)
        for tool, element, arguments in (
            ("click", "text area", {}),
            ("type_text", "", {"text": _NOTE}),
            ("click", "menu item File", {}),
            ("click", "menu item Save As", {}),
            ("set_value", "text field Name", {"value": str(note)}),
            ("click", "button Save", {}),
        ):
            line = re.search(rf"^\t*(\d+) ({element})", _TRAITS.sub("", state.text), re.MULTILINE)
            if not line:
                raise DeskhandError(f"Mousepad shows no {element}. Is it set to English?")
            index = {"element_index": line[1]} if element else {}
            began = time.monotonic()
            state = await tools.call(tool, {"app": app, **index, **arguments})
            if state.is_error:
                raise DeskhandError(state.text)
            print(f"  {tool} {line[2]}  ({time.monotonic() - began:.2f} s)")
            print(f"    {state.text.splitlines()[-1]}")
        return state
