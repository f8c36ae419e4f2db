"""The regular expressions that users write. Each search has a time limit."""

from deskhand.errors import BadArgument
from deskhand.tree.text import quoted

_LONGEST_SECONDS = 1.0


def is_in(text: str, pattern: str) -> bool:
    import regex

    try:
        return bool(regex.search(pattern, text, timeout=_LONGEST_SECONDS))
    except TimeoutError:
        raise BadArgument(
            f"The regular expression {quoted(pattern)} took over {_LONGEST_SECONDS:g} s on one "
            "text. Simplify it: a repeat within a repeat is the usual cause."
        ) from None
    except regex.error as error:
        raise BadArgument(f"{quoted(pattern)} is not a regular expression: {error}.") from None
