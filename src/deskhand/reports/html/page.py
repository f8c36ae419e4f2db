"""What a page shows, and its rendering as one file that asks for nothing else."""

import base64
import hashlib
import io
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib.resources import files
from typing import NamedTuple

from jinja2 import Environment, StrictUndefined
from PIL import Image

from deskhand.reports.wording import FAILURES, ICONS
from deskhand.steps.records import StepRecord
from deskhand.trace.pairing import CallPair
from deskhand.trace.reader import TracedStep
from deskhand.tree.text import safe_lines

UNANSWERED = "unanswered"


class TextBlock(NamedTuple):
    """A titled piece of preformatted text, which the reader can fold."""

    title: str
    text: str
    folded: bool = False


@dataclass(frozen=True)
class Section:
    """The part of an entry for one attempt at a spec, or for all of a call."""

    title: str = ""
    status: str = ""
    before: Sequence[TextBlock] = ()
    steps: Sequence[StepRecord | TracedStep] = ()
    after: Sequence[TextBlock] = ()
    final_screenshot: bytes | None = None
    final_caption: str = "At the end"


@dataclass(frozen=True)
class ReportEntry:
    """A spec or a call, as the report lists it."""

    id: str
    title: str
    subtitle: str
    status: str
    sections: Sequence[Section]
    """The latest first."""
    ms: int | None = None
    cause: str = ""
    """Why it did not pass."""
    tags: Sequence[str] = ()
    warnings: Sequence[str] = ()

    @property
    def failed(self) -> bool:
        return self.status in FAILURES or self.status == UNANSWERED

    @property
    def marks(self) -> list[str]:
        healed = any(step.healed for section in self.sections for step in section.steps)
        unsure = any(
            step.effect == "unconfirmed" for last in self.sections[:1] for step in last.steps
        )
        return [*self.warnings, *["healed"] * healed, *["unconfirmed"] * unsure]

    @property
    def groups(self) -> list[str]:
        """The names of the filters that show this entry."""
        outcome = "skipped" if self.status == "skipped" else "passed"
        return ["failed" if self.failed else outcome, *self.marks]


@dataclass(frozen=True)
class ReportPage:
    """All that one HTML report shows."""

    title: str
    facts: Sequence[str]
    entries: Sequence[ReportEntry]
    problems: Sequence[str] = ()
    pairs: Sequence[CallPair] | None = None
    live: bool = False


class _Image(NamedTuple):
    """A screenshot as the page embeds it."""

    id: str
    width: int
    height: int
    kind: str
    base64: str


@dataclass
class _Images:
    """The page's screenshots. Each distinct one is embedded once, and drawn by reference."""

    by_data: dict[bytes, _Image] = field(default_factory=dict)

    def add_image(self, data: bytes | None) -> _Image | None:
        """The image for a PNG or a JPEG, added if it is new. None for anything else."""
        if data and data not in self.by_data:
            try:
                with Image.open(io.BytesIO(data), formats=["PNG", "JPEG"]) as image:
                    facts = *image.size, str(image.format).lower()
            except (OSError, ValueError, Image.DecompressionBombError):
                return None
            encoded = base64.b64encode(data).decode()
            self.by_data[data] = _Image(f"picture-{len(self.by_data)}", *facts, encoded)
        return self.by_data[data] if data else None


def render_page(page: ReportPage) -> bytes:
    template, theme, layout, script = (
        files(__package__).joinpath(name).read_text("utf-8")
        for name in ("page.html", "theme.css", "page.css", "page.js")
    )
    style = theme + layout
    jinja = Environment(
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: safe_lines(value) if type(value) is str else value,
    )
    jinja.filters.update(duration=duration, digest=_digest)
    html = jinja.from_string(template).render(
        page=page, style=style, script=script, images=_Images(), icons=ICONS, failures=FAILURES
    )
    return html.encode()


def duration(ms: int) -> str:
    return f"{ms} ms" if ms < 1000 else f"{ms / 1000:.2f} s"


def _digest(source: str) -> str:
    return base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
