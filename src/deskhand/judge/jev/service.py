"""Sends requests through the vendor's SDK, checks the replies and translates the failures."""

import asyncio
import re
from collections.abc import Callable
from typing import Any

import httpx2
import typesafe_sdk as sdk

from deskhand.errors import BadArgument
from deskhand.judge.base import Usage
from deskhand.judge.jev.limits import MOST_AT_ONCE, RequestTimes, fits
from deskhand.judge.jev.providers import Account
from deskhand.judge.jev.questions import Answer, JevError, JevRequest, Question, TooLarge
from deskhand.tree.text import one_line

_OVERFLOW = re.compile(r"max_tokens|\btokens\b|token limit|too (large|long)|\bsize\b", re.I)
_SHRINK = "Use fewer words, or confine the step to a region with `within`."


class Service:
    """The connection to one provider."""

    def __init__(
        self,
        account: Account,
        times: RequestTimes,
        mask: Callable[[str], str],
        on_traffic: Callable[[dict[str, Any]], None] | None,
    ) -> None:
        self.usage = Usage()
        self._provider = account.provider
        self._mask = mask
        self._on_traffic = on_traffic
        self._turns = asyncio.Semaphore(MOST_AT_ONCE)
        # The SDK and its HTTP client take whatever is left out here from os.environ.
        self._client = sdk.AsyncTypeSafeClient(
            api_key=account.key,
            base_url=account.url,
            model=account.provider.model,
            http_client=_http_client(account),
            timeout=times.attempt,
            retry=sdk.RetryPolicy(
                max_retries=times.retries,
                backoff_initial=times.backoff,
                backoff_max=times.backoff * 2**times.retries,
                timeout=times.judgement,
            ),
            # The gateway is not known to accept compressed bodies.
            compression=False,
        )

    async def ask(self, request: JevRequest) -> list[Answer]:
        if not fits(request):
            raise TooLarge(f"The request is too large for Jev. {_SHRINK}")
        questions = {f"q{i}": _on_the_wire(q) for i, q in enumerate(request.questions)}
        traffic = {
            "provider": self._provider.name,
            "request": {
                "model": self._provider.model,
                "state": request.state,
                "questions": questions,
            },
        }
        async with self._turns:
            try:
                reply = await self._send(request.state, questions)
                traffic["reply"] = self._masked(reply.model_dump(mode="json"))
                pairs = zip(questions, request.questions, strict=True)
                return [_checked(question, reply.answers.get(name)) for name, question in pairs]
            except (JevError, asyncio.CancelledError) as error:
                traffic["error"] = str(error) if isinstance(error, JevError) else "Abandoned."
                raise
            finally:
                if self._on_traffic:
                    self._on_traffic(traffic)

    async def close(self) -> None:
        await self._client.aclose()

    async def _send(
        self, state: dict[str, Any], questions: dict[str, Any]
    ) -> sdk.SystemOneResponse:
        self.usage.calls += 1
        try:
            reply = await self._client.system_one(state, questions)
        except (sdk.TypeSafeError, httpx2.InvalidURL) as error:
            # The SDK's error holds the server's words, which may quote the key.
            raise self._translated(error) from None
        self.usage.tokens += (reply.usage.input_tokens or 0) + (reply.usage.output_tokens or 0)
        return reply

    def _translated(self, error: Exception) -> JevError:
        said = one_line(self._mask(str(error))[:400]).rstrip(".")
        match error:
            case sdk.TypeSafeAPIResponseValidationError():
                what, advice = "sent a malformed reply", f"Check {self._provider.url_variable}."
            case sdk.TypeSafeAPIError() if _is_overflow(error):
                return TooLarge(f"The request is too large for Jev ({said}). {_SHRINK}")
            case sdk.TypeSafeAPIError(status=401 | 403):
                what, advice = "refused the key", f"Check {self._provider.key_variable}."
            case sdk.TypeSafeRateLimitError(retry_after_ms=wait):
                when = f"in {wait / 1000:.0f} s" if wait and wait >= 1000 else "later"
                what, advice = "is limiting the rate of requests", f"Try again {when}."
            case sdk.TypeSafeAPITimeoutError() | sdk.TypeSafeAPIError(status=408):
                what, advice = "did not answer in time", "Try again later."
            case sdk.TypeSafeInternalServerError():
                what, advice = "is failing", "Try again later."
            case sdk.TypeSafeAPIError():
                what, advice = "refused the request", "Check the account and the address."
            case _:
                what, advice = "cannot be reached", "Check the network and the address."
        return JevError(f"Jev {what} ({said}). {advice}")

    def _masked(self, content: Any) -> Any:
        if isinstance(content, dict):
            return {self._mask(name): self._masked(value) for name, value in content.items()}
        if isinstance(content, list):
            return [self._masked(value) for value in content]
        return self._mask(content) if isinstance(content, str) else content


def _http_client(account: Account) -> httpx2.AsyncClient:
    try:
        return httpx2.AsyncClient(trust_env=False, proxy=account.proxy)
    except (ValueError, ImportError, httpx2.InvalidURL):
        raise BadArgument("HTTPS_PROXY must be an http or https address.") from None


def _on_the_wire(question: Question) -> dict[str, Any]:
    if question.options is None:
        return {"type": "noul", "instructions": question.instructions}
    return {"type": "choice", "instructions": question.instructions, "criteria": question.options}


def _is_overflow(error: sdk.TypeSafeAPIError) -> bool:
    if error.status == 422:
        # Its body quotes the request, and so the screen. The message holds only the complaint.
        return bool(_OVERFLOW.search(str(error)))
    return error.status == 413 or (error.status == 400 and "max_tokens_exceeded" in str(error.body))


def _checked(question: Question, answer: object) -> Answer:
    """The answer, if it fits the question. The SDK lets missing and impossible ones through."""
    if question.options is None:
        if isinstance(answer, sdk.NoulAnswer) and 0 <= answer.noul <= 1:
            return Answer(answer.noul)
    elif isinstance(answer, sdk.ChoiceAnswer):
        odds = answer.probabilities
        if (
            answer.choice in odds
            and odds.keys() <= question.options.keys()
            and all(0 <= number <= 1 for number in (answer.confidence, *odds.values()))
        ):
            return Answer(odds[answer.choice], answer.choice, answer.confidence, odds)
    fault = "left a question unanswered" if answer is None else "sent an answer that does not fit"
    raise JevError(f"Jev {fault}. Try again later.")
