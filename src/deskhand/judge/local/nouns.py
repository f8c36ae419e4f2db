"""The everyday words for kinds of element."""

from enum import StrEnum, auto
from typing import NamedTuple

from deskhand.judge.local.words import listed, stem
from deskhand.tree.roles import Role


class Sort(StrEnum):
    """A kind of element that people have a word for and toolkits have no role for."""

    HEADER = auto()  # a column's title
    HEADER_ROW = auto()
    TOGGLE_BUTTON = auto()
    MENU_TITLE = auto()  # an entry that opens a menu
    MENU_BUTTON = auto()
    POPUP_ENTRY = auto()  # an entry in an open menu
    OPTION = auto()  # an entry in an open drop-down
    MAIN_TEXT = auto()  # the area that a window is there to edit or show
    PAGE_CHOICE = auto()  # an item of a list that stands in for a strip of tabs
    SIDEBAR = auto()
    MAIN_WINDOW = auto()
    SECONDARY_WINDOW = auto()
    NUMERIC_FIELD = auto()  # a text field that holds a number
    PROBLEM = auto()  # a message that reports an error
    WARNING = auto()
    SHEET = auto()
    CANVAS = auto()  # the largest area that a window paints for itself


class Noun(NamedTuple):
    word: str
    means: frozenset[str]
    """Roles and sorts."""
    tolerates: frozenset[str]
    """What people also call by this word. It counts only where a name is given too."""


_PRESSED = "check_box radio_button switch tab link menu_item"
# Toolkits draw these as buttons too.
_LIKE_A_BUTTON = "radio_button switch tab link combo_box toggle_button popup_entry"
_CHOICES = "check_box radio_button switch toggle_button"
_FIELDS = "text_field text_area spin_button"
_ROWS = "table_row list_item tree_item"
# The words, what they mean and what looks so much like it that they may be used for it.
_TABLE = f"""
button, btn, expander, push button, pushbutton, key, tool button, command button\
 | button | {_LIKE_A_BUTTON}
tool | button radio_button toggle_button |
icon, symbol, glyph, arrow | button image | {_LIKE_A_BUTTON} check_box list_item
digit, number key, numeral | button |
toggle, toggle button, toggler | toggle_button switch | check_box button radio_button menu_item
switch, toggle switch | switch | check_box toggle_button
checkbox, check box, tick box, tickbox, check button, check, check mark | check_box\
 | switch toggle_button checkable
radio, radio button, radio option, option button | radio_button | toggle_button menu_item
option, choice | {_CHOICES} option\
 | menu_item page_choice list_item combo_box button spin_button slider link
setting, preference | {_CHOICES} combo_box spin_button slider text_field | button
control, widget, element, thing, one | button {_PRESSED} {_FIELDS} combo_box slider | {_ROWS} image
box | check_box {_FIELDS} combo_box | group list switch
field, input, input field, input box, form field | {_FIELDS} | combo_box slider table_cell
text field, textfield, text box, textbox, text input, text entry, edit box, edit field, line edit,\
 entry field, entry box, text input field | text_field | text_area spin_button combo_box
entry | text_field {_ROWS} menu_item | combo_box spin_button text_area link table_cell
text area, textarea, text view, multi line text area, multiline text area, multi line field,\
 multiline field, multi line text box, multi line text field | text_area main_text | text_field
editor, document, text editor, code editor, editing area, edit area, editor area, editor pane,\
 document area, document body, body, document text, editor text, content area, writing area,\
 terminal, buffer | main_text | text_area
display, readout, result, answer, output, calculator display, calculator screen, result display,\
 display area, display field | main_text | text_area text_field static_text
dropdown, drop down, combo, combo box, combobox, select, select box, dropdown list, dropdown menu,\
 drop down list, drop down menu, dropdown box, drop down box, pulldown, pull down, popup button\
 | combo_box | menu_button toggle_button text_field
picker, chooser, selector, switcher, picker button, chooser button\
 | combo_box | button list spin_button slider text_field
filter | combo_box | text_field button
spin button, spin box, spinbox, spinbutton, spinner, stepper, number field, number input,\
 numeric field, numeric input, number box, counter | spin_button | numeric_field
slider, scale, trackbar, seek bar, dial, knob | slider |
progress bar, progressbar, progress, progress indicator, meter, gauge, level bar | progress_bar |
link, hyperlink | link | button
tab, page tab, tab button, sheet tab | tab | radio_button toggle_button page_choice
tab bar, tab strip, tab group, tab list, notebook | tab_group |
menu, submenu, sub menu | menu_title menu | menu_button combo_box
menu button | menu_button | button menu_title
context menu, popup menu, pop up menu, popover | menu | popup
menu item, menu entry, menu option, command, menu command, action | menu_item | button link
menu bar, menubar | menu_bar |
toolbar, tool bar, ribbon | toolbar |
status bar, statusbar, status line, status, status area, footer | status | static_text
item, list item, list entry, record, search result, line item, node, tree item\
 | {_ROWS} menu_item | link button table_cell tab
row, line, data row, table row, list row | {_ROWS} |
file, folder, directory | {_ROWS} | tab link button
shortcut, place, bookmark | list_item tree_item | table_row link button
header row, heading row | header_row |
cell, table cell | table_cell | list_item
value | table_cell {_FIELDS} combo_box slider progress_bar | static_text
column, col | header | heading group
column header, column heading, column title, table header | header | table_cell
header | header heading | static_text group
heading, headline, subheading | heading | header static_text
table, grid, data table | table | list
sheet, spreadsheet, worksheet | sheet | tab
list, list box, listbox, listing, list view, tree, tree view, icon view, results\
 | list table | combo_box
label, text, caption, paragraph, sentence, line of text | static_text heading | alert status
message, notice, notification, banner, toast, info bar, infobar, note, hint, status message\
 | alert status | static_text dialog
alert | alert | dialog problem
error, error message, error banner, error text, error alert, error notice, failure,\
 validation error, validation message | problem |
warning, warning message, warning banner, warning text | warning | problem
badge, tag, chip, pill | static_text table_cell | button link list_item
tooltip, tool tip | tooltip |
image, picture, photo, logo, thumbnail, graphic, chart | image | list_item
canvas, drawing area | canvas | image
dialog, dialog box, dialog window, modal, modal dialog, prompt, message box\
 | dialog secondary_window | alert window
popup, pop up | dialog secondary_window popup | alert
window, frame | window dialog | group
main window | main_window |
page, web page, site | web_area | window dialog tab
screen, app, application, ui, interface | application |
sidebar, side bar, side pane, side panel, left pane, left panel, navigation pane | sidebar | list
navigation, nav, navigation bar, nav bar, navbar, breadcrumb | navigation | group toolbar list
section, group, panel, pane, area, region, form, fieldset, group box, card, block, dock, view, part\
 | group navigation | heading static_text list table toolbar tab dialog text_area web_area expanded\
 tree_item
bar | toolbar status menu_bar navigation text_field | group combo_box progress_bar slider alert
"""
REGIONS = frozenset({Role.GROUP, Role.TOOLBAR, Role.NAVIGATION, Role.STATUS, Sort.SIDEBAR})
"""What may be on the screen and yet leave no node of its own in the tree."""
MESSAGES = frozenset({Sort.PROBLEM, Sort.WARNING, Role.ALERT, Role.STATIC_TEXT, Role.STATUS})
PROBLEMS = frozenset({Sort.PROBLEM, Sort.WARNING})
_THINGS = listed(
    "account alarm album applicant appointment article asset book booking bug candidate card"
    " category city client comment contact contract country course customer delivery device donor"
    " download email employee event expense filter flight font guest ingredient invoice issue job"
    " lap lesson loan mail meeting member message movie note order package page participant patient"
    " payment person people player playlist post process product project purchase recipe reminder"
    " request reservation result review sale shipment song student subscriber subscription subtitle"
    " supplier task ticket torrent track transaction transfer trip user vehicle vendor visit"
)
THINGS = frozenset(map(stem, _THINGS))
"""The stems of words for what lists commonly list. Each may mean a row."""
LONGEST = 4


def _read_table() -> dict[tuple[str, ...], Noun]:
    nouns = {}
    for line in _TABLE.strip().splitlines():
        wordings, means, tolerates = line.split("|")
        for wording in map(str.strip, wordings.split(",")):
            noun = Noun(wording, frozenset(means.split()), frozenset(tolerates.split()))
            nouns[tuple(wording.split())] = noun
    return nouns


_BY_WORDS = _read_table()
NOUNS = {noun.word: noun for noun in _BY_WORDS.values()}
NOUN_WORDS = frozenset(words[-1] for words in _BY_WORDS)
_PLURALS = {(*words[:-1], stem(words[-1])): noun for words, noun in _BY_WORDS.items()}


def noun_of(words: tuple[str, ...]) -> Noun | None:
    """The noun that these words are, in the singular or the plural."""
    if not words or words in _BY_WORDS:
        return _BY_WORDS.get(words)
    return _PLURALS.get((*words[:-1], stem(words[-1]))) if words[-1].endswith("s") else None
