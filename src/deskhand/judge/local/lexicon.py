"""What the words, icons and symbols of desktop apps mean."""

import re
from collections.abc import Iterator

from deskhand.judge.local.words import GLUE, NUMBERS, listed, stem, words_of

# Each group holds wordings that can stand for one another.
_SYNONYMS = """
settings, preferences, prefs, options, configuration, config, configure, setup
delete, remove, erase; quit, exit; close, dismiss; find, search, look for, look up, lookup
replace, substitute; refresh, reload; new, create; edit, modify, change; rename, change name
log in, login, sign in, log on; log out, logout, sign out, log off; sign up, register
ok, okay; back, go back, backward, backwards; previous, prev, prior
up, upward, upwards; down, downward; parent, up one level, one level up, enclosing
folder, directory, dir; picture, image, photo; movie, video; sound, audio; document, doc
show, display, reveal, shown, visible; hide, hidden, not show, conceal, not display, invisible
enable, turn on, switch on, activate; disable, turn off, switch off, deactivate
remember, retain; position, location, placement; size, dimensions
bracket, parenthesis, parentheses, paren, brace; regular expression, regex, regexp, reg exp
match case, case sensitive, case sensitivity, case sensitively, matching case
ignore case, case insensitive; whole word, entire word, full word, complete word
word wrap, line wrap, text wrap, wrap lines, wrap long lines, wrap text, soft wrap
shortcut, keyboard shortcut, key binding, keyboard binding, keybinding, hotkey, accelerator
font color, text color; highlighter, highlighting, highlight color; font size, text size
font name, font family; align center, centered, center align; justify, justified; italic, italics
always on top, keep above; hidden files, dotfiles, dot files; line numbers, line numbering
tab width, tab size; select all, check all; deselect, unselect; overwrite, write over
fit width, fit to width; fit page, fit to page, best fit; actual size, original size, normal size
clockwise, rotate right; counterclockwise, anticlockwise, rotate left; flip, mirror; crop, trim
unread, not read; remember me, stay signed in, keep me signed in; forgot, forgotten, lost
on startup, at startup, on launch, at launch, on start; history, recent items; cc, carbon copy
theme, color scheme, style scheme, skin; font, typeface; plugin, plug in, extension, add on, addon
sidebar, side bar, side pane, side panel; full screen, fullscreen; whitespace, white space
go to, jump to, goto, navigate to; email, e mail, mail, email address, e mail address
phone, telephone, phone number, telephone number, tel; password, passphrase, passcode, pwd
username, user name, login name, user id; surname, last name, family name
first name, given name, forename; zip, zip code, postcode, postal code, post code; city, town
duration, dur; amount, amt; average, avg; department, dept; reference, ref
url, web address; preserve, keep; temperature, temp; hours, hrs
quantity, qty; number, num, count; price, cost; cart, basket, shopping cart, shopping bag
shipping, delivery; coupon, voucher, promo code, discount code; buy, purchase
accept, agree; decline, reject, refuse, deny; terms, terms and conditions, terms of service, tos
information, info; properties, attributes; favorite, favourite, fave
trash, wastebasket, recycle bin
maximum, max; minimum, min; automatic, automatically, auto; application, app, program
increase, increment, raise; decrease, decrement, reduce; duplicate, clone; choose, select, pick
zoom in, magnify, enlarge, zoom closer; zoom out, shrink; start, begin; stop, halt; end, finish
retry, try again; continue, proceed; discard, throw away; clear, wipe; ascending, asc
descending, desc; modified, last modified, date modified, modification date, modification time
type, kind; language, locale; encoding, charset, character set, character encoding
spell check, spellcheck, spelling, check spelling, spell checker; autosave, auto save
strikethrough, strike through, strikeout, strike, cross out; uppercase, upper case, capitals
indent, indentation; line ending, end of line, eol, newline, line break; cursor, caret
bulleted list, bullets, bullet list, unordered list; numbered list, ordered list
link, hyperlink; address bar, location bar, url bar; path bar, breadcrumb; message, msg
yearly, annual, annually; spam, junk; user, member; invite, invitation; notification, alert
selection, select, selector; replacement, replace; navigation, nav; statistics, stats
date of birth, birthday, birth date, dob; company, organization; comment, remark; sort, order by
all, every, everything; dark mode, dark theme, dark style, night mode; mute, silence
shuffle, random; repeat, loop; volume, loudness; opacity, transparency; background, bg
extract, unpack, unzip, decompress; compress, pack; horizontal, horizontally; vertical, vertically
+, plus; -, −, –, minus; ×, *, ✕, multiply, times, multiplication; ÷, /, divide, division
=, equals, equal sign; %, percent, percentage, per cent; √, square root, sqrt; π, pi
., decimal point, dot, decimal separator, period; ±, +/-, plus minus, change sign, negate
(, open bracket, opening bracket, left bracket, open parenthesis, opening parenthesis,\
 left parenthesis, open paren, left paren
), close bracket, closing bracket, right bracket, close parenthesis, closing parenthesis,\
 right parenthesis, close paren, right paren
x2, squared; ^, power, exponent, xy; mod, modulo, modulus, remainder; sin, sine; cos, cosine
tan, tangent; log, logarithm; ln, natural log, natural logarithm; factorial, n !, x !
backspace, ⌫; hex, hexadecimal; bin, binary; oct, octal; dec, decimal; deg, degrees; rad, radians
ac, all clear, clear all; ce, clear entry; mr, memory recall; ms, memory store; mc, memory clear
"""

# What a person may call a control, then what the control may be named. It holds one way only, and
# only for words in lower case: "the Trash button" is a name, and "the trash icon" is a picture.
_ALLUSIONS = """
trash, trash can, bin, garbage, garbage can, dustbin, wastebasket, rubbish > delete, remove, trash
gear, cog, cogwheel, wrench, spanner > settings, preferences, options, properties
floppy, floppy disk, disk, diskette, store, write > save
magnifier, magnifying glass, lens, loupe, binoculars > search, find, zoom
pencil, pen > edit, rename, compose; printer > print; scissors > cut; clipboard > paste
house, start page > home; bell > notification; envelope > mail, message, inbox
paperclip, paper clip, clip > attach, attachment; padlock > lock, unlock; eye > show, preview, view
hamburger, burger, three lines, three bars, three line, main menu, app menu, application menu >\
 menu, main menu, primary menu, open menu, application menu
kebab, three dots, three dot, dots, ellipsis, overflow, meatballs > more, more options, menu
question mark, manual, documentation, docs > help; i > information, about
star > favorite, bookmark; heart > favorite, like, wishlist; bookmark > favorite
favorite > bookmark, star; funnel > filter; chain > link; speaker > volume, mute, sound
plus, + > add, new, create, increase, zoom in; minus, - > remove, subtract, decrease, zoom out
add, addition, sum > +; subtract, subtraction > -; add, make, blank > new; new, create > add
x, cross > close, clear, cancel; tick, check mark, checkmark > ok, apply, confirm, done
left arrow, back arrow, arrow left, left chevron > back, previous, left
right arrow, forward arrow, arrow right, right chevron > forward, next, right
up arrow, arrow up > up, parent, previous; down arrow, arrow down > down, next, download
up, go up > parent; parent > up; back > previous; previous > back; forward > next; next > forward
circular arrow, update > refresh; paper plane, submit > send; submit > ok, save, apply
confirm, accept, approve > ok, yes, apply; dismiss, abort, back out, abandon > cancel
close, leave > quit; quit, leave > close; revert, take back, reverse > undo; revert > reset
repeat, reapply > redo; reset, empty, erase > clear; clear, defaults > reset
checkout, check out, buy, pay > place order, order, checkout, pay; write, new message > compose
play, run, launch > start; start, resume > play; execute > run; run > execute; load, browse > open
calculate, evaluate, result, enter > =; point, decimal > .; root > √; square > x2; clear > c, ac
bigger, larger > zoom in, increase; smaller > zoom out, decrease; iconify > minimize
enlarge, expand > maximize; avatar, person, profile > account, user, profile; account > profile
grid, thumbnails, tiles > icon, grid; details, detailed > list, properties; calendar > date
clock > time, history, recent; camera > screenshot, photo; globe > language, web, network
dice, die > generate, generator, random; eyedropper, dropper, pipette > pick, picker, dropper
continue, unpause > resume
palette, paint > color; broom > clear; pin, thumbtack > pin; mic > microphone; cloud > upload, sync
bold > strong; italic > emphasis; unlink > disconnect; old > current; width > w; height > h
b > bold; u > underline; slanted > italic; appearance, look > theme, style; keyboard > shortcut
query, search term, keyword > search, find; filter > search; search > filter; path, url > location
address, url > location, address; location, path > address; recipient > to; sender, author > from
title > subject, name; amount, how many > quantity, number; total, sum > total; mobile > phone
billing > invoice; invoice > billing
format > type; date > modified; wrap > word wrap; case > match case; version > about; loop > wrap
to be replaced, old text > find, search for; new text > replace with
filename > name; sent > send; found > find; paid > pay; flip, switch, swap > change
confirm > save, open; description, notes > comment; speed > rate; time limit > timeout
preview > thumbnail; manage > settings; view > show; alarm, remind > reminder; ask > confirm, prompt
restore, keep > remember; following > next; preceding > previous
unzip > extract; download > export; upload > import, attach; answer, respond > reply
spreadsheet > csv, xls, xlsx, ods; picture > png, jpg, jpeg, gif, svg; markdown > md
archive, tarball > zip, tar, gz; song, music > mp3, ogg, flac; video > mp4, mkv; text > txt
presentation, slides > ppt, pptx, odp; script > sh, py; width > wide; spinner > loading, busy
"""

# What a control named by a picture alone is taken to say.
_PICTURES = """
🗑 > delete; ⚙ 🔧 > settings; 🔍 🔎 ⌕ > search; ✎ ✏ 🖉 > edit; 💾 🖫 > save; 🖨 ⎙ > print; ✂ > cut
📋 > paste; 🏠 ⌂ > home; 🔔 > notifications; ✉ 📧 > mail; 📎 > attach; 🔒 > lock
👁 > show; ☰ ≡ > menu
⋮ ⋯ ... > more; ? ❓ > help; ℹ ⓘ > information; ★ ☆ ⭐ > star; ♥ ♡ ❤ > heart; ✕ ✖ ✗ × ❌ > close
✓ ✔ > ok; ← ‹ « ◀ ⬅ < > back; → › » ➡ > forward; ↑ ▲ ⬆ > up; ↓ ▼ ⬇ > down; ↻ ⟳ 🔄 > refresh
↶ ↩ > undo; ↷ ↪ > redo; ▶ ► > play; ⏸ > pause; ⏹ ■ > stop; ⏭ > next; ⏮ > previous; 🔇 > mute
🔊 > volume; 🛒 > cart; 👤 > account; 📁 📂 > folder; 📅 > calendar; ➕ > add
➖ > remove; 🔗 > link
"""
_ICON_FAMILIES = listed("document edit view go window list media playback format text system user")
_ICON_FAMILIES |= listed("object emblem dialog application pan process")
_ICON_MEANINGS = {"open menu": "menu", "skip forward": "next", "skip backward": "previous"}

OBJECTS = listed("window tab folder file page document row column")
"""What one verb is often applied to in turn: to close a tab is not to close the window."""
DECISIVE = listed(
    "all as not no never without next previous prev last first in out up down off other others"
    " only except left right above below before after permanently forever everything every anyway"
    " undo un less more back forward none new"
)
"""Words that make a name mean another action. "Save" is not "Save As"."""
REVERSING = listed("disable mute block skip hide ignore prevent suppress exclude stop deny")
"""Words that make a setting's name mean the opposite. "Sound" is not "Mute sound"."""
DESTROYING = listed("empty clear delete remove discard erase reset cancel")
"""Words that make a command do away with its object. "The basket" is not "Empty basket"."""
SWITCHING_ON = listed(
    "show display enable use allow turn switch activate always automatically auto receive send"
    " keep include subscribe get play highlight check accept agree i"
)
"""Words that may open a setting's name and leave it meaning the same: "Allow cookies"."""
QUALIFYING = listed("confirm repeat retype verify max maximum min minimum first last old")
"""Words that make a field's name mean another field. "Password" is not "Confirm password"."""
BOUNDING = listed("before after without excl excluding incl including ex inc less plus per")
"""Words that make a figure's name mean another figure. "VAT" is not "Total excl. VAT"."""
FINAL = listed("cancel delete")
"""Alone these are harmless or narrow. With an object they are something else: "Cancel order"."""
VAGUE = listed(
    "insert align level term"
    " current currently main big small little large primary whole file document text option setting"
    " mode action app application feature function sign symbol operator digit use user go"
    " get make set let allow control toggle please own value shaped labelled key item entry"
    " choose select pick enter type change view show open turn switch you me i we one some"
)
"""Words that a description can do without."""
SHOWING = listed("show shows shown showing display displays displayed visible hide hides hidden")
PADDING = GLUE | listed(
    "i been will would being set turned switched enabled disabled on off not never no active used"
    " currently now get gets has have app mode option setting feature"
)
"""Words that say nothing of which setting a sentence is about."""
PEOPLE = listed(
    "customer client member user owner author from to sender recipient assignee contact employee"
    " person manager guest patient student"
)
"""The titles of columns that hold people's names."""
_NEGATIVE = re.compile(
    r"(?i)\b(?:hid(?:e|es|ing|den(?! \w+s\b))|invisible|not|never|no|disable[sd]?|off)\b|n['’]t\b"
)
FAILURE = re.compile(
    r"(?i)(?<!\b0 )(?<!\bno )(?<!\bzero )(?<!\bno more )(?<!\bany )(?<!\bwithout )(?<!\breport an )"
    r"\b(?:errors?(?! (?:log|report|reporting|console|handling|checking|bars?|fixed)\b)"
    r"|fail(?:s|ed|ures?)?|invalid|incorrect|unsuccessful(?:ly)?|no such|out of memory"
    r"|could ?n[o'’]t|can ?n?[o'’]t(?! be undone)|enter a valid|unable|denied|refused|rejected"
    r"|aborted|wrong|timed out"
    r"|not (?:found|valid|allowed)|is required|malformed|undefined|does not exist|exception"
    r"|fehler|fehlgeschlagen|erreur|échec|errore|erro|fout|ошибка)\b(?!: (?:0|none)\b|\.\w)"
    r"|错误|失败|エラー"
)
"""The words by which a message reports a failure."""
WARNING = re.compile(
    r"(?i)\b(?:(?<!\b0 )(?<!\bno )(?<!\bwithout )warning\b|caution\b)"
    r"|\b[1-9]\d* warnings\b|\bwith warnings\b|\bwarnings: [1-9]"
)
DENIAL = re.compile(
    r"(?i)\b(?:not|no|never|cannot|nothing|none|neither|nor|without|unable"
    r"|nicht|kein\w*|pas|non|não|niet|не)\b|n['’]t\b"
)
# Real words are not typos of one another, however close they are.
_EVERYDAY = listed(
    "import export insert invert indent unindent maximize minimize enable unable disable lock block"
    " clock unlock load unload upload reload front font form from format formal state status stats"
    " start star stare store story restore restart reset resend resent recent preset present print"
    " point paint line lines lane link like list last least lost late later latest layer player"
    " date data rate create crate table tablet label level model modal module mode move more remote"
    " remove resume rename retry entry empty expand expert extend extent extract contact contract"
    " content context connect convert comment commit command column colon color cover close clone"
    " clear clean chart chat cart card case cause pause paste past post port sort short share shape"
    " shade shadow space spice scale score scope slide slice side size site suite sent send spend"
    " reply replay apply supply range change charge manager manage message massage header heading"
    " reader leader footer folder filter filler border order older owner lower tower power width"
    " height weight right light night bright white write account amount count country county"
    " project protect product profile provide preview review previous section selection session"
    " test text next nest word world work fork plan plain plane play pane panel page pager paper"
    " bottom button track trace tracks trash crash flash thread threat draft drift draw drawer"
    " author editor edition addition pointer printer inbox index outline online offline inline"
)


def _groups(table: str) -> Iterator[str]:
    return (group.strip() for group in re.split(r"[;\n]", table) if group.strip())


def _keys(wordings: str) -> list[str]:
    return ["".join(map(stem, words_of(wording))) for wording in wordings.split(", ")]


def _meanings() -> dict[str, tuple[str, ...]]:
    groups = [*_groups(_SYNONYMS), *(f"{word}, {number}" for word, number in NUMBERS.items())]
    found: dict[str, tuple[str, ...]] = {}
    for keys in map(_keys, groups):
        for key in keys:
            found[key] = (*found.get(key, ()), *(other for other in keys if other != key))
    return found


def _allusions() -> dict[str, tuple[str, ...]]:
    found: dict[str, tuple[str, ...]] = {}
    for group in _groups(_ALLUSIONS):
        said, named = group.split(" > ")
        meant = [same for key in _keys(named) for same in (key, *SYNONYMS.get(key, ()))]
        for key in _keys(said):
            found[key] = (*found.get(key, ()), *meant)
    return found


SYNONYMS = _meanings()
"""From a wording's stems, run together, to those of the wordings that mean the same."""
ALLUSIONS = _allusions()
KNOWN = frozenset(map(stem, _EVERYDAY | DECISIVE | VAGUE)).union(SYNONYMS, ALLUSIONS)
_PICTURED = {
    picture: group.rpartition(" > ")[2]
    for group in _groups(_PICTURES)
    for picture in group.rpartition(" > ")[0].split()
}


def pictured(name: str, icon: str) -> str:
    """The words for a name that is only a picture: ⚙, or that of the icon view-refresh."""
    if icon:
        parts = icon.split("-")
        while len(parts) > 1 and parts[0] in _ICON_FAMILIES:
            del parts[0]
        return _ICON_MEANINGS.get(" ".join(parts), " ".join(parts))
    return _PICTURED.get(name.rstrip("\ufe0f"), "")


def is_negative(text: str) -> bool:
    """Whether a sentence or a setting's name turns something off. Two negatives do not."""
    return len(_NEGATIVE.findall(text)) % 2 == 1
