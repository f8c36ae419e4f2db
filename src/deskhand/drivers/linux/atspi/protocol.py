"""AT-SPI's names and numbers, and calls to its objects."""

import re
from functools import lru_cache
from typing import Any, NamedTuple

from dbus_fast import Variant

from deskhand.drivers.linux.atspi.connection import MethodCall

PREFIX = "org.a11y.atspi."
NULL_PATH = "/org/a11y/atspi/null"
SCREEN_COORDINATES, WINDOW_COORDINATES = 0, 1
LABELLED_BY = 2
NOWHERE = -(2**24)
"""GTK 3 parks what it does not draw at the far end of the integers, beyond this."""
EMBEDDED_OBJECT = "\N{OBJECT REPLACEMENT CHARACTER}"
_PADDING = re.compile("(?<=[\U00010000-\U0010ffff])\ufeff")
_PROPERTIES = "org.freedesktop.DBus.Properties"

# Both in the order of their numbers. Toolkits spell the names of their own roles differently.
ROLES = (  # noqa: SIM905
    "invalid,accelerator label,alert,animation,arrow,calendar,canvas,check box,check menu item,"
    "color chooser,column header,combo box,date editor,desktop icon,desktop frame,dial,dialog,"
    "directory pane,drawing area,file chooser,filler,focus traversable,font chooser,frame,"
    "glass pane,html container,icon,image,internal frame,label,layered pane,list,list item,menu,"
    "menu bar,menu item,option pane,page tab,page tab list,panel,password text,popup menu,"
    "progress bar,push button,radio button,radio menu item,root pane,row header,scroll bar,"
    "scroll pane,separator,slider,spin button,split pane,status bar,table,table cell,"
    "table column header,table row header,tearoff menu item,terminal,text,toggle button,tool bar,"
    "tool tip,tree,tree table,unknown,viewport,window,extended,header,footer,paragraph,ruler,"
    "application,autocomplete,editbar,embedded,entry,chart,caption,document frame,heading,page,"
    "section,redundant object,form,link,input method window,table row,tree item,"
    "document spreadsheet,document presentation,document text,document web,document email,"
    "comment,list box,grouping,image map,notification,info bar,level bar,title bar,block quote,"
    "audio,video,definition,article,landmark,log,marquee,math,rating,timer,static,math fraction,"
    "math root,subscript,superscript,description list,description term,description value,"
    "footnote,content deletion,content insertion,mark,suggestion,push button menu,switch"
).split(",")
_STATES = (  # noqa: SIM905
    "invalid,active,armed,busy,checked,collapsed,defunct,editable,enabled,expandable,expanded,"
    "focusable,focused,has tooltip,horizontal,iconified,modal,multi line,multiselectable,opaque,"
    "pressed,resizable,selectable,selected,sensitive,showing,single line,stale,transient,vertical,"
    "visible,manages descendants,indeterminate,required,truncated,animated,invalid entry,"
    "supports autocompletion,selectable text,is default,visited,checkable,has popup,read only"
).split(",")


class Ref(NamedTuple):
    """An accessible object."""

    bus: str
    path: str

    def call(self, interface: str, member: str, signature: str = "", *body: Any) -> MethodCall:
        return MethodCall(self.bus, self.path, PREFIX + interface, member, signature, body)

    def get(self, interface: str, name: str) -> MethodCall:
        # Qt 5 can crash on Properties.GetAll, so each property is asked for by itself.
        return MethodCall(self.bus, self.path, _PROPERTIES, "Get", "ss", (PREFIX + interface, name))

    def set_number(self, number: float) -> MethodCall:
        body = (PREFIX + "Value", "CurrentValue", Variant("d", number))
        return MethodCall(self.bus, self.path, _PROPERTIES, "Set", "ssv", body)


REGISTRY = Ref(PREFIX + "Registry", "/org/a11y/atspi/registry")
DESKTOP = Ref(PREFIX + "Registry", "/org/a11y/atspi/accessible/root")


def as_ref(answer: Any) -> Ref | None:
    """The object that a reply names, if it is one."""
    return Ref(*answer) if answer and answer[1] != NULL_PATH else None


def role_name(answer: Any) -> str:
    return ROLES[answer] if isinstance(answer, int) and answer < len(ROLES) else "unknown"


def state_names(answer: Any) -> frozenset[str]:
    return _state_names(*answer[:2]) if answer else frozenset({"defunct"})


def interface_names(answer: Any) -> frozenset[str]:
    return _interface_names(tuple(answer or ()))


@lru_cache(maxsize=1024)
def _state_names(low: int, high: int = 0) -> frozenset[str]:
    bits = low | high << 32
    return frozenset(name for number, name in enumerate(_STATES) if bits >> number & 1)


@lru_cache(maxsize=256)
def _interface_names(names: tuple[str, ...]) -> frozenset[str]:
    return frozenset(name.removeprefix(PREFIX) for name in names)


def unpadded(text: str) -> str:
    """A text without the U+FEFF that Firefox puts after each character of two UTF-16 units."""
    return _PADDING.sub("", text) if "\ufeff" in text else text
