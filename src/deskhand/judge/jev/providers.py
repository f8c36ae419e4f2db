"""Chooses who is asked, at which address and with which key."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import urlsplit

from deskhand.errors import BadArgument, did_you_mean
from deskhand.tree.text import quoted


class Provider(NamedTuple):
    """A service that offers Jev, and the variables that configure it."""

    name: str
    model: str
    url: str
    key_variable: str
    url_variable: str
    """The variable for another address. Each has its own, so no address gets another's key."""


PROVIDERS = (
    Provider(
        "typesafe", "jev-1.14.0", "https://api.typesafe.ai", "TYPESAFE_API_KEY", "TYPESAFE_BASE_URL"
    ),
    Provider(
        "gateway",
        "typesafe-ai/jev",
        "https://ai-gateway.vercel.sh/typesafe",
        "AI_GATEWAY_API_KEY",
        "DESKHAND_GATEWAY_URL",
    ),
)
_LOOPBACK = {"127.0.0.1", "::1", "localhost"}


@dataclass(frozen=True)
class Account:
    """A provider with the address, key and proxy to reach it by."""

    provider: Provider
    url: str = field(repr=False)
    key: str = field(repr=False)
    proxy: str | None = field(repr=False)


def choose_account(env: Mapping[str, str]) -> Account:
    """The account that the environment describes. Raises `BadArgument` if it is unusable."""
    env = {name: value.strip() for name, value in env.items() if value.strip()}
    provider = _provider(env)
    url = _url(provider, env)
    return Account(provider, url, _key(provider, env), _proxy(url, env))


def _provider(env: Mapping[str, str]) -> Provider:
    by_name = {provider.name: provider for provider in PROVIDERS}
    if name := env.get("JEV_PROVIDER"):
        if name not in by_name:
            raise BadArgument(
                f"JEV_PROVIDER is {quoted(name, 12)}. Set it to typesafe or gateway."
                + did_you_mean(name, by_name)
            )
        return by_name[name]
    for provider in PROVIDERS:
        if provider.key_variable in env:
            return provider
    raise BadArgument(
        "The hosted judge needs a key. Set TYPESAFE_API_KEY, or AI_GATEWAY_API_KEY for Vercel's "
        "gateway. The local judge needs none."
    )


def _key(provider: Provider, env: Mapping[str, str]) -> str:
    variable = provider.key_variable
    if not (key := env.get(variable)):
        raise BadArgument(
            f"JEV_PROVIDER is {provider.name}, but {variable} is not set. Set it, or unset "
            "JEV_PROVIDER."
        )
    if not (key.isascii() and key.isprintable()) or " " in key:
        raise BadArgument(f"{variable} holds a space or a character no key has. Copy it again.")
    return key


def _url(provider: Provider, env: Mapping[str, str]) -> str:
    variable = provider.url_variable
    url = env.get(variable, provider.url)
    try:
        parts = urlsplit(url)
        host = (parts.hostname or "").rstrip(".")
        schemes = {"http", "https"} if host in _LOOPBACK else {"https"}
        is_usable = bool(host) and parts.scheme in schemes and parts.port != 0
    except ValueError:
        is_usable = False
    if not is_usable or not url.isprintable():
        raise BadArgument(f"{variable} must be an https address, or an http one on this machine.")
    for other in PROVIDERS:
        if other is not provider and host == urlsplit(other.url).hostname:
            raise BadArgument(
                f"{variable} would send {provider.key_variable} to {host}. Unset it, and set "
                f"JEV_PROVIDER={other.name} and {other.key_variable}."
            )
    return url


def _proxy(url: str, env: Mapping[str, str]) -> str | None:
    parts = urlsplit(url)
    exempt = (env.get("no_proxy") or env.get("NO_PROXY", "")).lower().split(",")
    domains = [domain.strip(" .") for domain in exempt]
    if parts.scheme != "https" or any(
        domain == "*" or f".{parts.hostname}".endswith(f".{domain}") for domain in domains
    ):
        return None
    proxy = env.get("https_proxy") or env.get("HTTPS_PROXY")
    return f"http://{proxy}" if proxy and "://" not in proxy else proxy
