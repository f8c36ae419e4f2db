"""The jobs that a model is given to do at first sight. Each docstring is the request.

They are set up and checked as those in jobs.py are. Their steps on the scoreboard are in
wordings.yaml, under the same name.
"""

import contextlib
import gzip
import json
import re
import sqlite3
import subprocess
import zipfile
from pathlib import Path

import opendocument
from jobs import LETTER, STOCK
from PIL import Image
from stage import Check, Stage, query
from support import documents

_PARCEL = {"invoice.txt": "Invoice 12", "notes.txt": "Notes", "terms.txt": "Terms"}
_MAIL = {
    "mail.accountmanager.accounts": "account1,account2",
    "mail.accountmanager.defaultaccount": "account1",
    "mail.accountmanager.localfoldersserver": "server2",
    "mail.account.account1.server": "server1",
    "mail.account.account1.identities": "id1",
    "mail.account.account2.server": "server2",
    "mail.identity.id1.useremail": "me@example.org",
    "mail.identity.id1.valid": True,
    "mail.server.server1.type": "pop3",
    "mail.server.server1.hostname": "mail.invalid",
    "mail.server.server1.userName": "me",
    "mail.server.server1.name": "me@example.org",
    "mail.server.server1.check_new_mail": False,
    "mail.server.server1.login_at_startup": False,
    "mail.server.server2.type": "none",
    "mail.server.server2.hostname": "Local Folders",
    "mail.server.server2.userName": "nobody",
    "mail.server.server2.name": "Local Folders",
}
_RED, _BLUE = (255, 0, 0), (0, 0, 255)


def engrampa_extract(stage: Stage) -> Check:
    """From the archive that is open, extract only invoice.txt, into the folder Out at home."""
    (out := stage.folder / "Out").mkdir()
    stage.start("engrampa", _archive(stage), title="parcel")
    return lambda: {file.name: _text(file) for file in out.iterdir()}, {"invoice.txt": "Invoice 12"}


def gnumeric_row(stage: Stage) -> Check:
    """In the Gnumeric sheet, add Kiwis with a count of 9 under the last fruit, and save."""
    source = stage.file("stock.csv", "\n".join(f"{fruit},{count}" for fruit, count in STOCK))
    file = source.with_suffix(".gnumeric")
    subprocess.run(["ssconvert", source, file], env=stage.desktop.env, capture_output=True)
    stage.start("gnumeric", "--no-splash", file, title="stock")

    def cells() -> object:
        xml = gzip.decompress(file.read_bytes()).decode()
        return re.findall(r'<gnm:Cell Row="(\d+)"[^>]*>([^<]*)', xml)[6:]

    return cells, [("3", "Plums"), ("3", "7"), ("4", "Kiwis"), ("4", "9")]


def abiword_replace(stage: Stage) -> Check:
    """In the AbiWord letter, change the name Smith to Jones everywhere, but leave the word smith.
    Save.
    """
    body = "".join(f"<p>{line}</p>" for line in LETTER)
    root = '<abiword xmlns="http://www.abisource.com/awml.dtd" fileformat="1.1">'
    xml = f'<?xml version="1.0"?>\n{root}\n<section>{body}</section></abiword>'
    file = stage.file("letter.abw", xml)
    stage.start("abiword", file, title="letter")
    wanted = [line.replace("Smith", "Jones") for line in LETTER]
    return lambda: list(map(opendocument.text, opendocument.load(file).iter("p"))), wanted


def calc_comment(stage: Stage) -> Check:
    """In the Calc sheet, put the comment "Check this" on the count of pears. Save it as it is."""
    stage.office(file := documents.spreadsheet(stage.folder / "stock.fods", STOCK))

    def comments() -> object:
        cells = opendocument.load(file).iterfind(".//body//table-cell[annotation]")
        return [
            (c.get("value"), [*map(opendocument.text, c.iterfind("annotation/p"))]) for c in cells
        ]

    return comments, [("12", ["Check this"])]


def qpdfview_to_l3afpad(stage: Stage) -> Check:
    """Find the total due in the open PDF. Write just its digits into total.txt, which is open too,
    and save.
    """
    pages = [["Invoice 2291", "Subtotal: 4100"], ["Tax: 779"], ["Total due: 4879"], ["Terms"]]
    documents.pdf(stage.folder / "invoice.pdf", pages)
    stage.start("qpdfview", "invoice.pdf", title="invoice")
    stage.start("l3afpad", file := stage.file("total.txt", ""), title="total.txt")
    return lambda: file.read_text().strip(), "4879"


def pcmanfm_move(stage: Stage) -> Check:
    """In the file manager, make a folder Logs in Work, and move the two .log files into it."""
    (stage.folder / "Work").mkdir()
    for name in ("app.log", "error.log", "notes.txt"):
        stage.file(f"Work/{name}", name)
    stage.start("pcmanfm", "Work", title="Work")
    moved = {f"Work/Logs/{name}": name for name in ("app.log", "error.log")}
    return stage.files, moved | {"Work": None, "Work/Logs": None, "Work/notes.txt": "notes.txt"}


def gimp_scale(stage: Stage) -> Check:
    """In GIMP, scale the picture to 320 pixels wide, in proportion, and export it as small.png at
    home.
    """
    stage.gimp(_flag(stage))
    return lambda: _looks(stage.folder / "small.png"), ((320, 240), _RED, _BLUE)


def thunderbird_folder(stage: Stage) -> Check:
    """In Thunderbird, make a folder named Receipts in Local Folders."""
    profile = stage.mozilla("thunderbird", title="Thunderbird", prefs=_MAIL)
    return lambda: [path.parent.name for path in profile.rglob("Receipts")], ["Local Folders"]


def sqlitebrowser_edit(stage: Stage) -> Check:
    """In the open database, set the price of the Nut in the table parts to 0.35, and write the
    change.
    """
    with contextlib.closing(sqlite3.connect(file := stage.folder / "shop.db")) as database:
        database.executescript(
            "create table parts (name text, price real);"
            "insert into parts values ('Bolt', 0.5), ('Nut', 0.2), ('Washer', 0.1);"
        )
    stage.start("sqlitebrowser", "-o", "checkversion/enabled=false", file, title="shop.db")
    wanted = [("Bolt", 0.5), ("Nut", 0.35), ("Washer", 0.1)]
    return lambda: query(file, "select * from parts"), wanted


def firefox_home_page(stage: Stage) -> Check:
    """Make https://example.org/start the home page of Firefox."""
    profile = stage.mozilla("firefox-esr", "about:blank", title="Firefox")
    return lambda: _pref(profile, "browser.startup.homepage"), "https://example.org/start"


def impress_portrait(stage: Stage) -> Check:
    """Turn the slides of the open presentation to portrait, and save it as it is."""
    stage.office(file := documents.presentation(stage.folder / "talk.fodp", ["Welcome"]))

    def is_portrait() -> object:
        saved = opendocument.load(file)
        used = [page.get("page-layout-name") for page in saved.iter("master-page")]
        layouts = (layout for layout in saved.iter("page-layout") if layout.get("name") in used)
        return {layout[0].get("print-orientation") for layout in layouts}

    return is_portrait, {"portrait"}


def writer_footer(stage: Stage) -> Check:
    """Give the Writer letter a footer that says Confidential, and save it as it is."""
    stage.office(file := documents.text_document(stage.folder / "letter.fodt", LETTER))

    def outcome() -> object:
        saved = opendocument.load(file)
        return opendocument.paragraphs(saved), list(map(opendocument.text, saved.iter("footer")))

    return outcome, (LETTER, ["Confidential"])


def kolourpaint_rotate(stage: Stage) -> Check:
    """In KolourPaint, turn the picture a quarter turn clockwise, and save it."""
    stage.start("kolourpaint", file := _flag(stage), title="flag")
    return lambda: _looks(file), ((480, 640), _RED, _BLUE)


def meld_merge(stage: Stage) -> Check:
    """In Meld, bring all the differences from old.txt into new.txt, so that it is as old.txt, and
    save.
    """
    lines = [f"Line {number}\n" for number in range(12)]
    old = stage.file("old.txt", text := "".join(lines))
    new = stage.file("new.txt", "".join(["Changed\n", *lines[1:7], *lines[8:]]))
    stage.start("meld", old, new, title="Meld")
    return lambda: (old.read_text(), new.read_text()), (text, text)


def thunderbird_draft(stage: Stage) -> Check:
    """In Thunderbird, save a draft to ada@example.org, with the subject Lunch and the text "Noon
    suits me". Don't send it.
    """
    profile = stage.mozilla("thunderbird", title="Thunderbird", prefs=_MAIL)

    def parts() -> object:
        saved = "".join(map(_text, profile.rglob("Drafts")))
        return [
            part in saved for part in ("To: ada@example.org", "Subject: Lunch", "Noon suits me")
        ]

    return parts, [True] * 3


def chromium_do_not_track(stage: Stage) -> Check:
    """Have Chromium send a "Do Not Track" request with its traffic."""
    profile = stage.folder / ".chromium"
    stage.browser("rates.html", f"--user-data-dir={profile}")
    return lambda: '"enable_do_not_track":true' in _text(profile / "Default/Preferences"), True


def caja_rename(stage: Stage) -> Check:
    """In the file manager, rename run-v2.sh to run.sh, and allow it to be run as a program."""
    (work := stage.folder / "Work").mkdir()
    for name in ("run-v1.sh", "run-v2.sh"):
        stage.file(f"Work/{name}", name).chmod(0o644)
    stage.start("caja", "--no-desktop", work, title="Work")

    def files() -> object:
        return {f.name: (f.read_text(), bool(f.stat().st_mode & 0o100)) for f in work.iterdir()}

    return files, {"run-v1.sh": ("run-v1.sh", False), "run.sh": ("run-v2.sh", True)}


def zim_page(stage: Stage) -> Check:
    """In the Zim notebook, make a page Groceries, write "Milk and eggs" on it, and save."""
    (notes := stage.folder / "Notes").mkdir()
    stage.file("Notes/notebook.zim", "[Notebook]\nversion=0.4\nname=Notes\n")
    stage.start("zim", "--standalone", notes, title="Notes")
    return lambda: "Milk and eggs" in _text(notes / "Groceries.txt"), True


def eom_flip(stage: Stage) -> Check:
    """In the image viewer, mirror the picture from left to right, and save it."""
    stage.start("eom", file := _flag(stage), title="flag")
    return lambda: _looks(file), ((640, 480), _BLUE, _RED)


def gedit_preferences(stage: Stage) -> Check:
    """Set gedit to a tab width of 2, with spaces for tabs, and to autosave every 5 minutes."""
    stage.start("gedit", title="gedit")
    wanted = {"tabs-size": "2", "insert-spaces": "true", "auto-save": "true"}
    wanted |= {"auto-save-interval": "5"}
    return stage.has_settings("org/gnome/gedit/preferences/editor", wanted)


def ark_delete(stage: Stage) -> Check:
    """In Ark, delete notes.txt from the archive that is open."""
    stage.start("ark", file := _archive(stage), title="parcel")

    def names() -> object:
        with contextlib.suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(file) as archive:
            return archive.namelist()
        return None

    return names, ["invoice.txt", "terms.txt"]


def calc_summary(stage: Stage) -> Check:
    """In Calc, add a sheet named Summary whose A1 is a formula for the sum of the counts on Sheet1.
    Save it as it is.
    """
    stage.office(file := documents.spreadsheet(stage.folder / "stock.fods", STOCK))

    def sums() -> object:
        cells = opendocument.load(file).iterfind(".//table[@name='Summary']//table-cell[@formula]")
        return [cell.get("value") for cell in cells]

    return sums, ["22"]


def gwenview_resize(stage: Stage) -> Check:
    """In Gwenview, resize the picture to 200 pixels wide, in proportion, and save it."""
    stage.start("gwenview", file := _flag(stage), title="flag")
    return lambda: _looks(file), ((200, 150), _RED, _BLUE)


def homebank_expense(stage: Stage) -> Check:
    """In HomeBank, add an expense of 12.50 with the memo Lunch to the account Checking. Save."""
    money = 'key="1" iso="EUR" name="Euro" symb="E" syprf="0" dchar="." gchar="" frac="2" rate="0"'
    account = 'key="1" pos="1" type="1" curr="1" name="Checking" initial="100"'
    file = stage.file(
        "money.xhb",
        '<?xml version="1.0"?>\n<homebank v="1.3999999999999999" d="050504">\n'
        f'<properties title="Me" curr="1"/>\n<cur {money}/>\n<account {account}/>\n</homebank>\n',
    )
    stage.start("homebank", file, title="money")

    def entries() -> object:
        found = opendocument.load(file).iter("ope")
        return [(float(entry.get("amount", 0)), entry.get("wording")) for entry in found]

    return entries, [(-12.5, "Lunch")]


def pcmanfm_qt_copy(stage: Stage) -> Check:
    """In the file manager, copy plan.txt into the folder Backup, and name the copy plan-old.txt."""
    (stage.folder / "Work/Backup").mkdir(parents=True)
    stage.file("Work/plan.txt", "Plan")
    stage.start("pcmanfm-qt", "Work", title="Work")
    files = {"Work/plan.txt": "Plan", "Work/Backup/plan-old.txt": "Plan"}
    return stage.files, files | {"Work": None, "Work/Backup": None}


def thunderbird_signature(stage: Stage) -> Check:
    """In Thunderbird, set the signature of the account me@example.org to "Sent from my desk"."""
    profile = stage.mozilla("thunderbird", title="Thunderbird", prefs=_MAIL)
    return lambda: _pref(profile, "mail.identity.id1.htmlSigText"), "Sent from my desk"


def pdfarranger_delete(stage: Stage) -> Check:
    """In PDF Arranger, remove the second page, and save the rest as short.pdf at home."""
    documents.pdf(stage.folder / "report.pdf", [["One"], ["Two"], ["Three"]])
    stage.start("pdfarranger", "report.pdf", title="PDF Arranger")
    command = ["pdftotext", f"{stage.folder}/short.pdf", "-"]
    return lambda: subprocess.run(command, capture_output=True).stdout.split(), [b"One", b"Three"]


def firefox_bookmark(stage: Stage) -> Check:
    """In Firefox, bookmark the page that is open under the name Postage."""
    profile = stage.mozilla("firefox-esr", stage.site("rates.html"), title="Shipping rates")
    sql = "select b.title from moz_bookmarks b, moz_places p where fk = p.id and url like '%rates%'"
    return lambda: query(profile / "places.sqlite", sql), [("Postage",)]


def chromium_to_calc(stage: Stage) -> Check:
    """Look up the parcel rates for Norway and Nepal on the page in Chromium, put them into the Calc
    sheet, and save it as it is.
    """
    rows: list[list[str | int]] = [["Country", "Parcel"], ["Norway"], ["Nepal"]]
    stage.office(file := documents.spreadsheet(stage.folder / "rates.fods", rows))
    stage.browser("rates.html")
    wanted = [["Country", "Parcel"], ["Norway", "27"], ["Nepal", "58"]]
    return lambda: opendocument.rows(opendocument.load(file)), wanted


def lxterminal_preferences(stage: Stage) -> Check:
    """Set LXTerminal to keep 5000 lines of scrollback, and to hide its scroll bar."""
    stage.start("lxterminal", "--title=Terminal", title="Terminal")
    file = Path(stage.desktop.env["XDG_CONFIG_HOME"], "lxterminal/lxterminal.conf")
    wanted = {"scrollback=5000", "hidescrollbar=true"}
    return lambda: wanted.intersection(_text(file).split()), wanted


def _text(file: Path) -> str:
    return file.read_text() if file.is_file() else ""


def _pref(profile: Path, name: str) -> object:
    found = re.search(rf'user_pref\("{re.escape(name)}", (.*)\);', _text(profile / "prefs.js"))
    return found and json.loads(found[1])


def _archive(stage: Stage) -> Path:
    with zipfile.ZipFile(file := stage.folder / "parcel.zip", "w") as archive:
        for name, text in _PARCEL.items():
            archive.writestr(name, text)
    return file


def _flag(stage: Stage) -> Path:
    """A picture that is red on the left and blue on the right."""
    picture = Image.new("RGB", (640, 480), _RED)
    picture.paste(_BLUE, (320, 0, 640, 480))
    picture.save(file := stage.folder / "flag.png")
    return file


def _looks(file: Path) -> object:
    """A picture's size, and its colours near the top left and the bottom right."""
    with contextlib.suppress(OSError), Image.open(file) as picture:
        corners = (9, 9), (picture.width - 9, picture.height - 9)
        return picture.size, *map(picture.convert("RGB").getpixel, corners)
    return None
