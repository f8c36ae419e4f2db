"""Reads what LibreOffice saved. A file that is missing or half written holds nothing."""

import zipfile
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element


def load(path: Path) -> Element:
    """The document's root, with no namespaces in its tags and attributes."""
    try:
        zipped = zipfile.is_zipfile(path)
        xml = zipfile.Path(path, "content.xml").read_bytes() if zipped else path.read_bytes()
        root = ElementTree.fromstring(xml)
    except (OSError, ElementTree.ParseError):
        return Element("document")
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        element.attrib = {key.rpartition("}")[2]: value for key, value in element.items()}
    return root


def text(element: Element) -> str:
    return "".join(element.itertext()).strip()


def rows(root: Element) -> list[list[str]]:
    return [
        [text(cell) for cell in row for _ in range(int(cell.get("number-columns-repeated", 1)))]
        for row in root.iterfind(".//body//table-row")
    ]


def paragraphs(root: Element) -> list[str]:
    return [text(paragraph) for paragraph in root.iterfind(".//body/text/p")]


def looks(root: Element, *properties: str) -> list[tuple[str | None, ...]]:
    """For each paragraph, those properties of its own style and its spans'."""
    styles = {style.get("name"): style for style in root.iterfind("automatic-styles/style")}
    found = []
    for paragraph in root.iterfind(".//body/text/p"):
        used = (styles.get(part.get("style-name"), ()) for part in paragraph.iter())
        merged = {key: value for style in used for group in style for key, value in group.items()}
        found.append(tuple(merged.get(name) for name in properties))
    return found
