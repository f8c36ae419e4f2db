"""The judge that works offline, by rules. It is right or it abstains."""

from deskhand.judge.local.judge import LocalJudge

__all__ = ["LocalJudge"]
