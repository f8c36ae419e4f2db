"""A scratch folder for the note, and a look at what Mousepad really wrote there."""

import shutil
import tempfile
from pathlib import Path

NOTE = "Hello, world.\nGrüße, Привет, Γειά!\n"


def setup() -> dict[str, str]:
    return {"folder": tempfile.mkdtemp(), "note": NOTE}


def teardown(data: dict[str, str], result: dict[str, object]) -> None:
    try:
        if result["status"] == "pass":
            saved = Path(data["folder"], "note.txt").read_text(encoding="utf-8")
            if saved != NOTE.replace("world", "Deskhand"):
                raise ValueError(f"the file on disk holds {saved!r}")
    finally:
        shutil.rmtree(data["folder"])
