"""Each job's set-up and its check. The steps are in wordings.yaml, under the same name.

A job starts its apps, and returns a function that looks at the outcome and what that must give.
"""

import re
from collections.abc import Callable

import opendocument
from stage import Stage
from support import documents

Check = tuple[Callable[[], object], object]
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
    return _settings(stage, "org/xfce/mousepad/preferences/view", wanted)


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
    return _settings(stage, "org/gnome/calculator", wanted)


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


def _settings(stage: Stage, group: str, wanted: dict[str, str]) -> Check:
    return lambda: {key: stage.settings(group).get(key) for key in wanted}, wanted


def _thunar(stage: Stage) -> dict[str, str | None]:
    """Opens a folder with draft.txt, and returns what else is in it."""
    (stage.folder / "Archive").mkdir()
    stage.file("draft.txt", "Draft").chmod(0o644)
    stage.file("notes.txt", "Notes")
    stage.start("thunar", stage.folder, title="home")
    return {"Archive": None, "notes.txt": "Notes"}
