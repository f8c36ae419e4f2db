"""The hosted judge, which asks TypeSafe's Jev model. Importing it does not import the SDK."""

from deskhand.judge.jev.judge import JevJudge
from deskhand.judge.jev.limits import RequestTimes
from deskhand.judge.jev.questions import JevError

__all__ = ["JevError", "JevJudge", "RequestTimes"]
