"""The errors Deskhand raises. Each message says what happened and what to do next."""

import errno
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path


class DeskhandError(Exception):
    """Anything that Deskhand can explain to its caller."""


class BadArgument(DeskhandError):
    """The request itself is wrong, so nothing was sent."""


class BadFile(BadArgument):
    """A spec, lock or config is wrong. The message begins with the file and the line."""

    def __init__(self, path: Path, line: int | None, reason: str) -> None:
        super().__init__(f"{shown_path(path)}{f':{line}' if line else ''}: {reason}")
        self.reason = reason


class UnknownTool(BadArgument):
    """No tool has the name."""


class NoDesktop(DeskhandError):
    """There is no desktop to drive, or a part of it cannot be reached."""


class AppNotFound(DeskhandError):
    """No running app, or more than one, answers to the name."""


class AppGone(DeskhandError):
    """The app has quit."""


class AppCrashed(AppGone):
    """An app that Deskhand launched has died by a signal, or ended with a status other than 0."""


class NotResponding(DeskhandError):
    """The app is running but missed a deadline."""


class OutcomeUnknown(DeskhandError):
    """The action was sent, and nothing is known of what came of it. It must not be repeated."""


class UnknownElement(DeskhandError):
    """The id was never shown, or its element no longer exists."""


class Replaced(UnknownElement):
    """The id's element had gone or changed when its command was prepared, so nothing was sent."""


class NotReady(DeskhandError):
    """The element is hidden, disabled or behind a modal dialog."""


class Refused(DeskhandError):
    """The action would disturb the person, or no route can carry it."""


class Forbidden(DeskhandError):
    """A guard or the person rules it out."""


class NoEffect(DeskhandError):
    """A write was sent and did not take."""


class Unclear(DeskhandError):
    """The words pick no one element. Further arguments say why, and what came close."""

    def __str__(self) -> str:
        return " — ".join(self.args)


class InternalError(DeskhandError):
    """Something failed that Deskhand did not expect to. The message names the cause."""


def explained(error: Exception) -> DeskhandError:
    """The error itself if it is Deskhand's own, and otherwise one that names it and its place."""
    if isinstance(error, DeskhandError):
        return error
    import traceback

    while isinstance(error, ExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, OSError) and error.errno == errno.ENOSPC:
        where = f" for {error.filename}" if error.filename else ""
        return DeskhandError(f"There is no space left on the disk{where}. Free some.")
    frames = traceback.extract_tb(error.__traceback__)
    place = f" at {Path(frames[-1].filename).name}:{frames[-1].lineno}" if frames else ""
    cause = " ".join(f"{type(error).__name__}{place}: {error}".split()).rstrip(":.")
    return InternalError(f"Deskhand failed unexpectedly ({cause}). Please report this.")


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence, with its leading space, that names the nearest choice; empty if none is near."""
    by_fold = {choice.casefold(): choice for choice in choices}
    close = get_close_matches(word.casefold()[:100], by_fold, n=1)
    return f' Did you mean "{by_fold[close[0]]}"?' if close else ""


def shown_path(path: Path) -> str:
    """From the working folder, if it lies below that."""
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
