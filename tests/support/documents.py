"""Big, real things to read: office documents and long pages."""

import contextlib
import tempfile
import time
from pathlib import Path

import psutil

from support.apps import Fixture, page_command, running
from support.waiting import eventually

# Without these a first start shows a tip and a banner, and typing gets corrected.
_OFFICE_SETTINGS = {
    ("Office.Common/Misc", "ShowTipOfTheDay"): "false",
    ("Office.Common/Misc", "FirstRun"): "false",
    ("Setup/Product", "ooSetupLastVersion"): "99.0",
    ("Setup/Office", "ooSetupInstCompleted"): "true",
}


@contextlib.contextmanager
def office(desktop, *arguments):
    """LibreOffice with a profile of its own. Its pid is not the launcher's: find it by name."""
    profile = Path(tempfile.mkdtemp(dir=desktop.folder))
    (profile / "user").mkdir()
    items = "".join(
        f'<item oor:path="/org.openoffice.{path}"><prop oor:name="{name}" oor:op="fuse">'
        f"<value>{value}</value></prop></item>"
        for (path, name), value in _OFFICE_SETTINGS.items()
    )
    settings = f'<oor:items xmlns:oor="http://openoffice.org/2001/registry">{items}</oor:items>'
    (profile / "user/registrymodifications.xcu").write_text(settings)
    flags = ("--norestore", "--nologo", f"-env:UserInstallation={profile.as_uri()}")
    with running(desktop, "soffice", *flags, *map(str, arguments)) as process:
        # Writer keeps for good the empty text of a paragraph that is read before it is laid out.
        eventually(lambda: has_loaded(process), 90)
        yield process


def has_loaded(process):
    """Whether it is up, and has left the processor alone for a while."""
    launcher = psutil.Process(process.pid)
    for _ in range(25):
        with contextlib.suppress(psutil.Error):
            family = launcher.children(recursive=True)
            if not any(p.name() == "soffice.bin" for p in family):
                return False
            if any(p.status() != psutil.STATUS_SLEEPING for p in family):
                return False
        time.sleep(0.02)
    return True


def spreadsheet(path, rows):
    def cell(value):
        number = f'office:value-type="float" office:value="{value}"' * isinstance(value, int)
        return f"<table:table-cell {number}><text:p>{value}</text:p></table:table-cell>"

    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    return _flat_file(path, "spreadsheet", f'<table:table table:name="Sheet1">{body}</table:table>')


def text_document(path, paragraphs):
    return _flat_file(path, "text", "".join(f"<text:p>{text}</text:p>" for text in paragraphs))


def presentation(path, bullets):
    items = "".join(f"<text:list-item><text:p>{text}</text:p></text:list-item>" for text in bullets)
    place = 'svg:x="2cm" svg:y="2cm" svg:width="20cm" svg:height="10cm"'
    box = f"<draw:text-box><text:list>{items}</text:list></draw:text-box>"
    frame = f'<draw:frame presentation:class="outline" {place}>{box}</draw:frame>'
    return _flat_file(path, "presentation", f"<draw:page>{frame}</draw:page>")


def _flat_file(path, kind, body):
    urn = "urn:oasis:names:tc:opendocument:xmlns"
    names = {name: name for name in ("office", "table", "text", "presentation")}
    names |= {"draw": "drawing", "svg": "svg-compatible"}
    spaces = " ".join(f'xmlns:{short}="{urn}:{name}:1.0"' for short, name in names.items())
    path.write_text(
        f'<?xml version="1.0" encoding="UTF-8"?><office:document {spaces} office:version="1.2" '
        f'office:mimetype="application/vnd.oasis.opendocument.{kind}"><office:body>'
        f"<office:{kind}>{body}</office:{kind}></office:body></office:document>"
    )
    return path


def page(desktop, html, *flags, accessible=True):
    """Chromium showing some HTML. The page's `state()` may be redefined to report on it."""
    file = Path(tempfile.mkdtemp(dir=desktop.folder)) / "page.html"
    script = "<script>var commands = {state() {}}, state = () => ({})</script>"
    file.write_text(f'<!doctype html><meta charset="utf-8"><title>Page</title>{script}{html}')
    return Fixture(desktop, page_command(file.as_uri(), *flags, accessible=accessible))


def table_html(rows):
    body = "".join(
        f"<tr><td>Item {n}<td>{n * 7 % 100}<td>Note on item {n}<td><button>Edit</button>"
        for n in range(1, rows + 1)
    )
    return (
        '<label>Filter <input></label> <label><input type="checkbox">Archived</label>'
        f"<table border=1><tr><th>Name<th>Count<th>Note<th>Action{body}</table>"
    )


def pdf(path, pages):
    """A PDF with some lines of text on each page."""
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for lines in pages:
        drawing = "BT /F1 14 Tf 72 720 Td 20 TL " + "".join(f"({line}) ' " for line in lines) + "ET"
        objects.append(f"<</Length {len(drawing)}>>stream\n{drawing}\nendstream")
        fonts = "/Resources<</Font<</F1 3 0 R>>>>"
        box = "/MediaBox[0 0 612 792]"
        objects.append(f"<</Type/Page/Parent 2 0 R{box}{fonts}/Contents {len(objects)} 0 R>>")
    kids = " ".join(f"{number} 0 R" for number in range(5, len(objects) + 1, 2))
    objects[1] = f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"
    text, index = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, body in enumerate(objects, start=1):
        index += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{body}\nendobj\n"
    trailer = f"trailer<</Size {len(objects) + 1}/Root 1 0 R>>\nstartxref\n{len(text)}\n%%EOF\n"
    path.write_text(text + index + trailer)
    return path
