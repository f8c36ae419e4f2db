"""The programs that the Start menu has shortcuts to. Packaged apps have none."""

import contextlib
import ctypes
import os
import re
from ctypes import POINTER, byref, c_int, c_size_t, c_wchar_p
from ctypes.wintypes import DWORD, LPCWSTR, LPVOID, UINT
from pathlib import Path

from deskhand.win32 import files
from deskhand.win32.api import checked, function
from deskhand.win32.com import Interface, apartment

_SHELL_LINK = "00021401-0000-0000-C000-000000000046"
_I_SHELL_LINK_W = "000214F9-0000-0000-C000-000000000046"
_I_PERSIST_FILE = "0000010B-0000-0000-C000-000000000046"
_GET_PATH, _GET_ARGUMENTS, _LOAD = 3, 10, 5
_SHGFI_EXETYPE = 0x2000
_LONGEST = 4096
# A shortcut that Windows Installer advertises gives, as its path, a file that holds only its icon.
_NO_APP = re.compile(r"(?i)unins|\\msiexec\.exe$|\\Installer\\\{")

_file_info = function("shell32.SHGetFileInfoW", c_size_t, LPCWSTR, DWORD, LPVOID, UINT, UINT)
_split = checked("shell32.CommandLineToArgvW", LPVOID, LPCWSTR, POINTER(c_int))
_free = function("kernel32.LocalFree", LPVOID, LPVOID)


def shortcuts() -> list[tuple[str, list[str]]]:
    """Each name with its command. Uninstallers and console programs are left out."""
    folders = map(files.known_folder, (files.COMMON_PROGRAMS, files.PROGRAMS))
    links = {link.stem: link for folder in folders for link in folder.rglob("*.lnk")}
    found = []
    with apartment():
        for name, link in sorted(links.items()):
            with contextlib.suppress(OSError):
                program, arguments = _read(link)
                if not _NO_APP.search(f"{name} {arguments} {program}") and _has_windows(program):
                    found.append((name, [program, *_words(arguments)]))
    return found


def _read(link: Path) -> tuple[str, str]:
    program, arguments = (ctypes.create_unicode_buffer(_LONGEST) for _ in range(2))
    with Interface.create(_SHELL_LINK, _I_SHELL_LINK_W) as shortcut:
        with shortcut.query(_I_PERSIST_FILE) as file:
            file.call(_LOAD, c_wchar_p(str(link)), DWORD(0))
        shortcut.call(_GET_PATH, program, c_int(_LONGEST), LPVOID(), DWORD(0))
        shortcut.call(_GET_ARGUMENTS, arguments, c_int(_LONGEST))
    return os.path.expandvars(program.value), os.path.expandvars(arguments.value)


def _has_windows(program: str) -> bool:
    """The high word is a version of Windows, and 0 for a console program or a document."""
    return bool(program and _file_info(program, 0, None, 0, _SHGFI_EXETYPE) >> 16)


def _words(arguments: str) -> list[str]:
    count = c_int()
    # The first word, a program's name, is split by other rules.
    words = _split(f"program {arguments}", byref(count))
    try:
        return list((c_wchar_p * count.value).from_address(words))[1:]
    finally:
        _free(words)
