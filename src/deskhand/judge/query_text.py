"""A query as one line of text, for locks and for people: `HasState(Named('Wrap'), 'checked')`."""

import ast
import functools
from dataclasses import MISSING, fields, is_dataclass
from enum import Enum
from typing import TYPE_CHECKING, Any, cast

from deskhand.judge import queries

if TYPE_CHECKING:
    from pydantic import TypeAdapter

_LONGEST = 20_000


def written(query: object) -> str:
    """The text of a query. Fields that have their default are left out."""
    if isinstance(query, tuple):
        return f"[{', '.join(map(written, query))}]"
    if not is_dataclass(query):
        return repr(query.value if isinstance(query, Enum) else query)
    parts, has_skipped = [], False
    for field in fields(query):
        value = getattr(query, field.name)
        if field.default is not MISSING and value == field.default:
            has_skipped = True
        else:
            parts.append(f"{field.name}={written(value)}" if has_skipped else written(value))
    return f"{type(query).__name__}({', '.join(parts)})"


def read_claim(text: str) -> queries.Claim:
    """The claim that a text stands for, or a `ValueError`. Nothing in the text is run."""
    try:
        claim = _built(ast.parse(text[:_LONGEST], mode="eval").body)
    except (SyntaxError, TypeError, RecursionError, MemoryError) as error:
        raise ValueError(str(error)) from None
    if not isinstance(claim, queries.Claim):
        raise ValueError("It is not a claim.")
    return claim


def _built(node: ast.expr) -> Any:
    if isinstance(node, ast.List):
        return tuple(map(_built, node.elts))
    if not isinstance(node, ast.Call):
        return ast.literal_eval(node)
    kind = getattr(queries, getattr(node.func, "id", ""), None)
    if not is_dataclass(kind):
        raise ValueError("It names no kind of query.")
    values = {f.name: _built(value) for f, value in zip(fields(kind), node.args, strict=False)}
    values |= {str(keyword.arg): _built(keyword.value) for keyword in node.keywords}
    return _adapter(cast(type, kind)).validate_python(values)


@functools.cache
def _adapter(kind: type) -> "TypeAdapter[Any]":
    from pydantic import TypeAdapter

    return TypeAdapter(kind)
