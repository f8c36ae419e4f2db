"""The hosted judge behind the `Judge` interface."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any, TypeVar

from deskhand.errors import BadArgument
from deskhand.judge.base import Classification, JudgeInput, Kind, Passage, Pick, Verdict
from deskhand.judge.jev import claiming, classifying, picking, reading
from deskhand.judge.jev.limits import RequestTimes
from deskhand.judge.jev.page import Page
from deskhand.judge.jev.providers import PROVIDERS, choose_account
from deskhand.judge.jev.questions import JevError
from deskhand.tree.nodes import Node
from deskhand.tree.redact import Secrets

T = TypeVar("T")


class JevJudge:
    """The judge that asks Jev.

    It takes its settings from `env` alone, and sends no text that has not been through `mask`.
    `on_traffic` is given each request once it has ended: its `provider`, the `request`, and the
    `reply`, the `error` or both.
    """

    def __init__(
        self,
        env: Mapping[str, str],
        mask: Callable[[str], str],
        on_traffic: Callable[[dict[str, Any]], None] | None = None,
        *,
        times: RequestTimes | None = None,
    ) -> None:
        account = choose_account(env)
        try:
            from deskhand.judge.jev.service import Service
        except ImportError as error:
            raise BadArgument(
                "The hosted judge needs the package typesafe-sdk. In a clone of Deskhand, run: "
                'uv tool install ".[jev]" (or pip install, if Deskhand came by pip)'
            ) from error
        self._mask_secrets = mask
        # A key can be on the screen, in a terminal or an editor.
        self._keys = Secrets()
        for provider in PROVIDERS:
            self._keys.add(env.get(provider.key_variable, "").strip())
        self._times = times or RequestTimes()
        self._service = Service(account, self._times, self._mask, on_traffic)
        self.provider = account.provider.name
        self.model = account.provider.model
        self.usage = self._service.usage

    async def pick(self, judged: JudgeInput, target: str, kind: Kind, goal: str = "") -> Pick:
        page = Page(judged, self._mask, target)
        return await self._in_time(picking.pick(self._service.ask, page, target, kind, goal))

    async def claims(self, judged: JudgeInput, claims: Sequence[str]) -> list[Verdict]:
        page = Page(judged, self._mask, " ".join(claims))
        return await self._in_time(claiming.judge_claims(self._service.ask, page, claims))

    async def read(self, judged: JudgeInput, question: str) -> Passage:
        page = Page(judged, self._mask, question)
        return await self._in_time(reading.read(self._service.ask, page, question))

    async def classify(
        self, judged: JudgeInput, regions: Sequence[Node], intent: str = ""
    ) -> Classification:
        page = Page(judged, self._mask, intent)
        return await self._in_time(classifying.classify(self._service.ask, page, regions, intent))

    async def close(self) -> None:
        await self._service.close()

    def _mask(self, text: str) -> str:
        # Half of a surrogate pair cannot be sent as UTF-8.
        return self._keys.mask(self._mask_secrets(text)).encode(errors="replace").decode()

    async def _in_time(self, judgement: Awaitable[T]) -> T:
        limit = self._times.judgement
        try:
            async with asyncio.timeout(limit):
                return await judgement
        except TimeoutError:
            raise JevError(f"Jev did not answer within {limit:g} s. Try again later.") from None
