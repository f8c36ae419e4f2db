"""Chooses the judge. A key in the environment alone never sends a tree anywhere."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from deskhand.errors import BadArgument
from deskhand.judge.base import Judge
from deskhand.judge.local import LocalJudge


class Chosen(NamedTuple):
    """A judge, with the provider and the model that reports name."""

    judge: Judge
    provider: str = "local"
    model: str = "local"


def choose_judge(
    name: str | None,
    env: Mapping[str, str],
    mask: Callable[[str], str] = str,
    on_traffic: Callable[[dict[str, Any]], None] | None = None,
) -> Chosen:
    """The judge of that name, or else the one that the environment names, or the local one."""
    default = "jev" if env.get("JEV_PROVIDER", "").strip() else "local"
    word = (name or env.get("DESKHAND_JUDGE", "")).strip().lower() or default
    if word == "local":
        return Chosen(LocalJudge())
    if word != "jev":
        raise BadArgument(f'Unknown judge "{word}". Use local or jev.')
    from deskhand.judge.fallback import FallbackJudge
    from deskhand.judge.jev import JevJudge

    hosted = JevJudge(env, mask, on_traffic)
    return Chosen(FallbackJudge(LocalJudge(), hosted), hosted.provider, hosted.model)
