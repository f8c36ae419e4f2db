"""The one role vocabulary. The names are xa11y's."""

from enum import StrEnum, auto


class Role(StrEnum):
    APPLICATION = auto()
    WINDOW = auto()
    DIALOG = auto()
    ALERT = auto()  # a message that interrupts: a message box or an info bar
    GROUP = auto()  # any container with no meaning of its own
    WEB_AREA = auto()  # a page or an office document
    NAVIGATION = auto()
    TOOLBAR = auto()
    STATUS = auto()
    TOOLTIP = auto()
    MENU_BAR = auto()
    MENU = auto()  # an open menu; the entry that opens it is a menu item
    MENU_ITEM = auto()
    TAB_GROUP = auto()
    TAB = auto()
    LIST = auto()
    LIST_ITEM = auto()
    TREE_ITEM = auto()
    TABLE = auto()
    TABLE_ROW = auto()
    TABLE_CELL = auto()  # a column's header too
    BUTTON = auto()  # a toggle button too, which is checkable
    CHECK_BOX = auto()
    RADIO_BUTTON = auto()
    SWITCH = auto()
    LINK = auto()
    TEXT_FIELD = auto()  # takes one line; a paragraph of a document that is being edited too
    TEXT_AREA = auto()  # takes several lines
    COMBO_BOX = auto()
    SPIN_BUTTON = auto()
    SLIDER = auto()
    PROGRESS_BAR = auto()
    SCROLL_BAR = auto()
    STATIC_TEXT = auto()
    HEADING = auto()
    IMAGE = auto()
    SEPARATOR = auto()
    UNKNOWN = auto()


WINDOWS = frozenset({Role.WINDOW, Role.DIALOG, Role.ALERT})
TEXT_ENTRIES = frozenset({Role.TEXT_FIELD, Role.TEXT_AREA, Role.SPIN_BUTTON})
TOGGLES = frozenset({Role.CHECK_BOX, Role.RADIO_BUTTON, Role.SWITCH})
PRESSABLE = TOGGLES | {Role.BUTTON, Role.LINK, Role.MENU_ITEM, Role.TAB}
ROWS = frozenset({Role.LIST_ITEM, Role.TREE_ITEM, Role.TABLE_ROW})
CELLS = frozenset({Role.TABLE_CELL, Role.LIST_ITEM, Role.TREE_ITEM})
COLLECTIONS = frozenset({Role.LIST, Role.TABLE})
FIELDS = TEXT_ENTRIES | {Role.COMBO_BOX, Role.SLIDER}
CONTROLS = FIELDS | PRESSABLE
