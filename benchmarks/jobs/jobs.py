"""Each job's set-up and its check. The steps are in wordings.yaml, under the same name.

A job starts its apps, and returns a function that looks at the outcome and what that must give.
"""

import contextlib
import re
import subprocess
from pathlib import Path

import opendocument
from PIL import Image
from stage import Check, Stage, query
from support import documents
from support.apps import Fixture, form_command

APPS = Path(__file__).with_name("apps")
STOCK: list[list[str | int]] = [["Fruit", "Count"], ["Apples", 3], ["Pears", 12], ["Plums", 7]]
LETTER = ["Dear Ms Smith,", "The smith has shod the horse.", "Yours, J. Smith"]


def mousepad_save_as(stage: Stage) -> Check:
    stage.start("mousepad", title="Mousepad")
    return stage.files, {"заметки.txt": "Grüße, Привет, 你好, مرحبا 🙂\nSecond line"}


def mousepad_replace(stage: Stage) -> Check:
    file = stage.file("pets.txt", "The cat sat.\nA catalogue lists each cat.\n")
    stage.start("mousepad", file, title="Mousepad")
    return file.read_text, "The dog sat.\nA catalogue lists each dog.\n"


def mousepad_preferences(stage: Stage) -> Check:
    stage.start("mousepad", title="Mousepad")
    wanted = {"show-line-numbers": "true", "tab-width": "3", "insert-spaces": "true"}
    return stage.has_settings("org/xfce/mousepad/preferences/view", wanted)


def mousepad_open_and_close(stage: Stage) -> Check:
    others = {"ideas.txt": "None yet\n", "todo.txt.old": "Buy bread\n"}
    for name, text in (others | {"todo.txt": "Buy milk\n"}).items():
        stage.file(name, text)
    stage.start("mousepad", "ideas.txt", title="Mousepad")
    return stage.files, others | {"todo.txt": "Buy milk\nCall Ada"}


def calculator_sum(stage: Stage) -> Check:
    stage.start("gnome-calculator", title="Calculator")
    return stage.clipboard, "123"


def calculator_preferences(stage: Stage) -> Check:
    stage.start("gnome-calculator", title="Calculator")
    wanted = {"accuracy": "2", "show-thousands": "true", "angle-units": "'radians'"}
    return stage.has_settings("org/gnome/calculator", wanted)


def featherpad_replace_all(stage: Stage) -> Check:
    file = stage.file("paint.txt", "One colour,\ntwo colours,\nno colour at all.\n")
    stage.start("featherpad", file, title="paint.txt")
    return file.read_text, "One color,\ntwo colors,\nno color at all.\n"


def featherpad_sort_and_save_as(stage: Stage) -> Check:
    file = stage.file("fruit.txt", "pear\napple\nplum\nfig")
    stage.start("featherpad", file, title="fruit.txt")
    return stage.files, {"fruit.txt": file.read_text(), "sorted.txt": "apple\nfig\npear\nplum\n"}


def thunar_folder_and_rename(stage: Stage) -> Check:
    others = _thunar(stage)
    return stage.files, others | {"Invoices": None, "final.txt": "Draft"}


def thunar_drag(stage: Stage) -> Check:
    return stage.files, _thunar(stage) | {"Archive/draft.txt": "Draft"}


def thunar_copy(stage: Stage) -> Check:
    return stage.files, _thunar(stage) | {"draft.txt": "Draft", "Archive/draft.txt": "Draft"}


def thunar_permissions(stage: Stage) -> Check:
    _thunar(stage)
    return lambda: oct((stage.folder / "draft.txt").stat().st_mode & 0o777), "0o640"


def calc_sum(stage: Stage) -> Check:
    stage.office("--calc")

    def outcome() -> object:
        saved = opendocument.load(stage.folder / "budget.ods")
        formulas = [cell.get("formula") for cell in saved.iterfind(".//*[@formula]")]
        return opendocument.rows(saved), formulas

    return outcome, ([["120"], ["80.5"], ["42"], ["242.5"]], ["of:=SUM([.A1:.A3])"])


def calc_sort(stage: Stage) -> Check:
    stage.office(file := documents.spreadsheet(stage.folder / "stock.fods", STOCK))
    wanted = [["Fruit", "Count"], ["Pears", "12"], ["Plums", "7"], ["Apples", "3"]]
    return lambda: opendocument.rows(opendocument.load(file)), wanted


def calc_format_and_rename(stage: Stage) -> Check:
    stage.office(file := documents.spreadsheet(stage.folder / "stock.fods", STOCK))

    def outcome() -> object:
        saved = opendocument.load(file)
        shares = saved.iterfind(".//*[@value-type='percentage']")
        sheets = saved.iterfind(".//body//table")
        return [cell.get("value") for cell in shares], [sheet.get("name") for sheet in sheets]

    return outcome, (["3"], ["Stock 2027"])


def writer_heading_and_table(stage: Stage) -> Check:
    stage.office("--writer")

    def outcome() -> object:
        saved = opendocument.load(stage.folder / "report.odt")
        headings = saved.iterfind(".//h[@outline-level='1']")
        return list(map(opendocument.text, headings)), opendocument.rows(saved)

    return outcome, (["Quarterly report"], [["Region", "Sales", ""], *[["", "", ""]] * 3])


def writer_format(stage: Stage) -> Check:
    stage.office(file := documents.text_document(stage.folder / "letter.fodt", LETTER))

    def outcome() -> object:
        saved = opendocument.load(file)
        looks = opendocument.looks(saved, "font-weight", "font-size", "text-align")
        return opendocument.paragraphs(saved), looks

    return outcome, (LETTER, [("bold", "18pt", "center")] * len(LETTER))


def writer_replace(stage: Stage) -> Check:
    stage.office(file := documents.text_document(stage.folder / "letter.fodt", LETTER))
    wanted = ["Dear Ms Müller,", "The smith has shod the horse.", "Yours, J. Müller"]
    return lambda: opendocument.paragraphs(opendocument.load(file)), wanted


def chromium_form(stage: Stage) -> Check:
    stage.browser("order.html")
    order = {"name": "Zoë Ångström", "email": "zoe@example.org", "country": "Peru"}
    return stage.posts.copy, [order | {"delivery": "express", "terms": "on"}]


def chromium_drag(stage: Stage) -> Check:
    stage.browser("board.html")
    return stage.posts.copy, [{"card": "Write tests", "to": "Done"}]


def chromium_long_table(stage: Stage) -> Check:
    stage.browser("invoices.html")
    return stage.posts.copy, [{"deleted": "173"}]


def chromium_upload(stage: Stage) -> Check:
    stage.file("receipt.txt", "Taxi, 14 €")
    stage.browser("expenses.html")
    return stage.posts.copy, [{"name": "receipt.txt", "text": "Taxi, 14 €"}]


def calculator_to_mousepad(stage: Stage) -> Check:
    file = stage.file("rent.txt", "Rent for a year: ")
    stage.start("gnome-calculator", title="Calculator")
    stage.start("mousepad", file, title="Mousepad")
    return file.read_text, "Rent for a year: 15000"


def featherpad_to_chromium(stage: Stage) -> Check:
    file = stage.file("message.txt", "Hello,\nmy parcel is late.\nZoë")
    stage.start("featherpad", file, title="message.txt")
    stage.browser("contact.html")
    return stage.posts.copy, [{"message": "Hello,\r\nmy parcel is late.\r\nZoë"}]


def mousepad_line_endings(stage: Stage) -> Check:
    file = stage.file("sign.txt", "no entry\nstaff only\n")
    stage.start("mousepad", file, title="Mousepad")
    return file.read_bytes, b"NO ENTRY\r\nSTAFF ONLY\r\n"


def calculator_advanced(stage: Stage) -> Check:
    stage.start("gnome-calculator", title="Calculator")
    return stage.clipboard, "720"


def featherpad_open_and_discard(stage: Stage) -> Check:
    stage.file("plan.txt", "Plan A\n")
    stage.start("featherpad", stage.file("old.txt", "Keep\n"), title="old.txt")
    return stage.files, {"old.txt": "Keep\n", "plan.txt": "Plan B\n"}


def calc_insert_row(stage: Stage) -> Check:
    stage.office(file := documents.spreadsheet(stage.folder / "stock.fods", STOCK))
    rows: list[list[str | int]] = [*STOCK[:2], ["Figs", 5], *STOCK[2:]]
    wanted = [list(map(str, row)) for row in rows]
    return lambda: opendocument.rows(opendocument.load(file)), wanted


def writer_page_and_pdf(stage: Stage) -> Check:
    stage.office(documents.text_document(stage.folder / "letter.fodt", LETTER))
    file = stage.folder / "letter.pdf"

    def millimetres() -> object:
        pdf = file.read_bytes() if file.exists() else b""
        box = re.search(rb"/MediaBox ?\[ ?0 0 ([\d.]+) ([\d.]+)", pdf)
        return box and [round(float(points) / 72 * 25.4) for points in box.groups()]

    return millimetres, [210, 148]


def chromium_booking(stage: Stage) -> Check:
    stage.browser("booking.html")
    stay = {"arrival": "2027-03-14", "guests": "3", "budget": "150", "breakfast": "on"}
    return stage.posts.copy, [stay]


def firefox_setting(stage: Stage) -> Check:
    saved = stage.mozilla("firefox-esr", "about:preferences", title="Firefox") / "prefs.js"
    setting = 'user_pref("browser.download.useDownloadDir", false);'
    return lambda: saved.exists() and setting in saved.read_text(), True


def thunderbird_contact(stage: Stage) -> Check:
    book = stage.mozilla("thunderbird", title="Thunderbird") / "abook.sqlite"

    def contact() -> object:
        fields = dict(query(book, "select name, value from properties"))
        return [fields.get(name) for name in ("FirstName", "LastName", "PrimaryEmail")]

    return contact, ["Ada", "Lovelace", "ada@example.org"]


def gimp_stroke(stage: Stage) -> Check:
    Image.new("RGB", (3000, 2200), "white").save(source := stage.folder / "sheet.png")
    stage.gimp(source)

    def inked() -> object:
        """Which ninths of the stroke's box have ink in them, row by row."""
        with contextlib.suppress(OSError), Image.open(stage.folder / "stroke.jpg") as picture:
            ink = picture.convert("L").point(lambda shade: 255 * (shade < 128))
            ink = ink.crop(ink.getbbox())
            return picture.format, [
                bool(n) for n in ink.resize((3, 3), Image.Resampling.BOX).tobytes()
            ]
        return None

    return inked, ("JPEG", [True, False, False, True, False, False, True, True, True])


def inkscape_rectangle(stage: Stage) -> Check:
    svg = '<svg xmlns="http://www.w3.org/2000/svg" width="400" height="300"/>'
    stage.start("inkscape", file := stage.file("plan.svg", svg), title="plan.svg")

    def shapes() -> object:
        found = opendocument.load(file).iter("rect")
        return [float(rect.get("width", 0)) > float(rect.get("height", 0)) > 20 for rect in found]

    return shapes, [True]


def impress_bullets(stage: Stage) -> Check:
    stage.office(file := documents.presentation(stage.folder / "talk.fodp", ["Welcome"]))

    def slides() -> object:
        pages = opendocument.load(file).iterfind(".//body/presentation/page")
        return [[opendocument.text(p) for p in page.iterfind("frame//p")] for page in pages][1:]

    return slides, [["Results", "Revenue up", "Costs down", "Hiring paused"]]


def calc_block(stage: Stage) -> Check:
    stage.office(file := documents.spreadsheet(stage.folder / "parts.fods", [[]]))
    parts = ["Bolt", "Bolt long", "Nut", "Washer", "Hinge", "Hook", "Screw", "Spring", "Pin"]
    rows = [[part, str(n), f"{n}.5", f"Bin {n}"] for n, part in enumerate(parts, start=1)]
    rows.insert(0, ["Part", "Count", "Price", "Place"])

    def outcome() -> object:
        is_read_back = "\n".join(map("\t".join, rows)) in "".join(stage.answers)
        return opendocument.rows(opendocument.load(file)), is_read_back

    return outcome, (rows, True)


def dolphin_move(stage: Stage) -> Check:
    (stage.folder / "Work/Archive").mkdir(parents=True)
    for name in ("april", "june", "may"):
        stage.file(f"Work/{name}.txt", name)
    stage.start("dolphin", "Work", title="Work")
    moved = {"Work/Archive/april.txt": "april", "Work/Archive/may.txt": "may"}
    return stage.files, moved | {"Work": None, "Work/Archive": None, "Work/june.txt": "june"}


def kate_upper_case(stage: Stage) -> Check:
    file = stage.file("memo.txt", "Please read this.\nIt is urgent, and urgently needed.\n")
    stage.start("kate", "--block", file, title="memo.txt")
    return file.read_text, "Please read this.\nIt is URGENT, and urgently needed.\n"


def evince_figure(stage: Stage) -> Check:
    pages = [
        [f"Part {n}", f"Notes on topic {n}, of which there are {n * 7}."] for n in range(1, 31)
    ]
    pages[2].append("Net revenue: 48,215 EUR")
    documents.pdf(stage.folder / "report.pdf", pages)
    return lambda: re.findall(r"Net revenue: ([\d,]+)", "".join(stage.answers)), ["48,215"]


def swing_form(stage: Stage) -> Check:
    form = stage.enter_context(Fixture(stage.desktop, form_command("swing")))
    wanted = {"name": "Ada Lovelace", "quantity": 3, "size": "Large", "fruit": "Cherry"}
    wanted |= {"subscribe": True, "events": ["Save"]}
    return lambda: {key: form[key] for key in wanted}, wanted


def two_windows(stage: Stage) -> Check:
    stage.start("featherpad", stage.file("left.txt", "Left"), title="left.txt")
    stage.start("mousepad", stage.file("right.txt", "Right"), title="right.txt")

    def places() -> object:
        """Each window's size, and its place to the nearest hundred pixels."""
        found = stage.windows().items()
        return {"left" in t: (round(x, -2), round(y, -2), w, h) for t, (x, y, w, h) in found}

    return places, {False: (800, 0, 700, 600)}


def xterm_count(stage: Stage) -> Check:
    stage.file("orders.txt", "".join(f"order {n}\n" for n in range(1, 1384)))
    stage.start("env", "PS1=$ ", "xterm", "-T", "Terminal", "-e", "sh", title="Terminal")
    return lambda: stage.files().get("last.txt"), "order 1382\norder 1383\n"


def thunar_icons(stage: Stage) -> Check:
    others = {"budget.txt": "Budget", "draft2.txt": "Second", "Archive/old.txt": "Old"}
    (stage.folder / "Photos").mkdir()
    stage.file("budget.txt", "Budget")
    stage.file("draft2.txt", "Second")
    wanted = _thunar(stage) | others | {"Photos": None, "final.txt": "Draft"}
    stage.file("Archive/old.txt", "Old")
    return lambda: (stage.files(), stage.has_window("^Archive")), (wanted, True)


def wx_grid(stage: Stage) -> Check:
    stage.start("/usr/bin/python3", APPS / "stock_grid.py", title="Stock list")
    saved = "Bolt,120,0.35,-8\nNut,95,0.15,14\nWasher,305,0.05,-21\nHinge,18,4.60,3\n"
    return stage.files, {"stock.csv": saved}


def chromium_canvas(stage: Stage) -> Check:
    stage.browser("till.html")
    return stage.posts.copy, [{"items": "3", "total": "9.25"}]


def chromium_no_tree(stage: Stage) -> Check:
    stage.browser("order.html", tree=False)
    order = {"name": "Ada Lovelace", "email": "ada@example.org", "country": "Peru"}
    return stage.posts.copy, [order | {"delivery": "express", "terms": "on"}]


def git_gui_commit(stage: Stage) -> Check:
    def git(*arguments: str) -> str:
        command = ["git", *arguments]
        return subprocess.check_output(command, cwd=stage.folder, env=stage.desktop.env, text=True)

    git("init", "--quiet", "--initial-branch", "main")
    git("config", "user.name", "Ada Lovelace")
    git("config", "user.email", "ada@example.org")
    stage.file(".git/info/exclude", ".*\n")
    stage.file("notes.txt", "Notes\n")
    stage.file("recipe.txt", "Flour\n")
    git("add", ".")
    git("commit", "--quiet", "--message", "Begin")
    stage.file("notes.txt", "Notes\nMore notes\n")
    stage.file("recipe.txt", "Flour\nSugar\n")
    stage.start("git", "gui", title="Git Gui")
    wanted = "Add sugar to the recipe\n\nrecipe.txt\n"
    return lambda: git("show", "--format=%s", "--name-only"), wanted


def idle_replace(stage: Stage) -> Check:
    source = "price = 12\ncount = 3\nprint(price * count)\n"
    file = stage.file("bill.py", source)
    stage.start("/usr/bin/python3", "-m", "idlelib", "-e", file, title="bill.py")
    return file.read_text, source.replace("price", "cost")


def xfe_folder_and_rename(stage: Stage) -> Check:
    stage.file("draft.txt", "Draft")
    stage.file("notes.txt", "Notes")
    settings = Path(stage.desktop.env["XDG_CONFIG_HOME"], "xfe/xferc")
    settings.parent.mkdir(parents=True)
    # One panel and no folder tree, which would put folders outside the job within reach of a click.
    settings.write_text("[OPTIONS]\nroot_warn=0\npanel_view=1\n")
    stage.start("xfe", stage.folder, title="Xfe")
    return stage.files, {"Invoices": None, "final.txt": "Draft", "notes.txt": "Notes"}


def _thunar(stage: Stage) -> dict[str, str | None]:
    """Opens a folder with draft.txt, and returns what else is in it."""
    (stage.folder / "Archive").mkdir()
    stage.file("draft.txt", "Draft").chmod(0o644)
    stage.file("notes.txt", "Notes")
    stage.start("thunar", stage.folder, title="home")
    return {"Archive": None, "notes.txt": "Notes"}
