"""Windows' packaged apps, such as Notepad and Calculator. Run as a program, it starts one."""

import contextlib
import ctypes
import subprocess
import sys
from collections.abc import Iterator
from ctypes import HRESULT, byref, c_char_p, c_int, c_wchar_p, pointer
from ctypes.wintypes import DWORD, HANDLE, LPVOID, LPWSTR, ULONG

from deskhand.win32.api import function
from deskhand.win32.com import Interface, apartment, guid

_APPS_FOLDER = "1E87508D-89C2-42F0-8A7E-645A0F50CA58"
_ENUM_ITEMS = "94F60519-2850-4924-AA5A-D15E84868039"
_I_SHELL_ITEM = "43826D1E-E718-42EE-BC55-A1E261C37BFE"
_I_ENUM_SHELL_ITEMS = "70629033-E363-4A28-A567-0DB78006E6D7"
_ACTIVATION_MANAGER = "45BA127D-10A8-46EA-8AB7-56EA9078943C"
_I_ACTIVATION_MANAGER = "2E941141-7F97-4756-BA1D-9DECDE894A3D"
# The methods' places, from shobjidl_core.idl.
_BIND_TO_HANDLER, _GET_DISPLAY_NAME, _NEXT, _ACTIVATE_APPLICATION = 3, 5, 3, 3
_NORMAL_DISPLAY, _PARENT_RELATIVE_PARSING = 0, 0x80018001
_NO_ERROR_DIALOG = 2

_folder = function("shell32.SHGetKnownFolderItem", HRESULT, LPVOID, DWORD, HANDLE, LPVOID, LPVOID)
_free = function("ole32.CoTaskMemFree", None, LPVOID)


def apps() -> list[tuple[str, str]]:
    """Each one's name and id. None on a Windows that has no such folder."""
    with apartment(), contextlib.suppress(OSError):
        # The folder also lists the Start menu's shortcuts, whose ids name no package.
        return [(name, app_id) for name, app_id in _listed() if "!" in app_id]
    return []


def start(app_id: str, arguments: list[str]) -> None:
    line = c_wchar_p(subprocess.list2cmdline(arguments))
    with apartment(), Interface.create(_ACTIVATION_MANAGER, _I_ACTIVATION_MANAGER) as manager:
        options = c_int(_NO_ERROR_DIALOG)
        manager.call(_ACTIVATE_APPLICATION, c_wchar_p(app_id), line, options, pointer(DWORD()))


def _listed() -> Iterator[tuple[str, str]]:
    _folder(guid(_APPS_FOLDER), 0, None, guid(_I_SHELL_ITEM), byref(made := LPVOID()))
    handler = (LPVOID(), c_char_p(guid(_ENUM_ITEMS)), c_char_p(guid(_I_ENUM_SHELL_ITEMS)))
    with Interface(made) as folder, folder.get(_BIND_TO_HANDLER, *handler) as items:
        while True:
            items.call(_NEXT, ULONG(1), pointer(given := LPVOID()), pointer(ULONG()))
            with Interface(given) as item:
                if not item:
                    return
                yield _name(item, _NORMAL_DISPLAY), _name(item, _PARENT_RELATIVE_PARSING)


def _name(item: Interface, kind: int) -> str:
    item.call(_GET_DISPLAY_NAME, DWORD(kind), pointer(text := LPWSTR()))
    try:
        return text.value or ""
    finally:
        _free(ctypes.cast(text, LPVOID))


if __name__ == "__main__":
    try:
        start(sys.argv[1], sys.argv[2:])
    except OSError as error:
        sys.exit(f"Windows would not start it: {error}")
