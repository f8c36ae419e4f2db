"""Copies the agent skill into a client's folder. A page that the person has edited stays theirs."""

import hashlib
from pathlib import Path

from deskhand.errors import BadFile
from deskhand.files import read_text
from deskhand.install.changes import InstallChange, Write
from deskhand.install.clients import NAME
from deskhand.tree.text import one_line

SOURCE = Path(__file__).with_name("plugin") / "skills" / NAME
_CHECKSUM_NOTE = "\n<!-- deskhand install replaces this page unless you edit it. "


def add(skills: Path) -> list[InstallChange]:
    folder = skills / NAME
    present, shipped = _pages(folder), _pages(SOURCE)
    writes, edited = [], []
    for name in sorted(shipped.keys() | present.keys()):
        new = _with_checksum(shipped[name]) if name in shipped else None
        if present.get(name) in (new, shipped.get(name)):
            continue
        if name not in present or _is_unedited(present[name]):
            writes.append(Write(folder / name, new))
        elif new:
            edited.append(InstallChange("keep", f"your own {folder / name}"))
    verb = "keep" if not writes else "update" if present else "add"
    return [InstallChange(verb, f"the skill in {folder}", writes), *edited]


def remove(skills: Path) -> list[InstallChange]:
    folder = skills / NAME
    present = _pages(folder)
    writes = [Write(folder / name, None) for name, text in present.items() if _is_unedited(text)]
    edited = [
        InstallChange("keep", f"your own {one_line(str(folder / name))}")
        for name, text in present.items()
        if not _is_unedited(text)
    ]
    emptied = [folder / "references", folder, skills]
    if not writes:
        return edited
    return [InstallChange("remove", f"the skill in {folder}", writes, emptied), *edited]


def _pages(folder: Path) -> dict[Path, str]:
    pages = {}
    for path in sorted([*folder.glob("*.md"), *folder.glob("references/*.md")]):
        try:
            pages[path.relative_to(folder)] = read_text(path) if path.is_file() else ""
        except BadFile:
            pages[path.relative_to(folder)] = ""
    return pages


def _with_checksum(page: str) -> str:
    return f"{page}{_CHECKSUM_NOTE}{hashlib.sha256(page.encode()).hexdigest()[:12]} -->\n"


def _is_unedited(text: str) -> bool:
    return text == _with_checksum(text.rpartition(_CHECKSUM_NOTE)[0])
