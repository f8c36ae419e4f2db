"""Which apps an agent may touch."""

import re
from collections.abc import Iterable
from dataclasses import replace

from deskhand.engine.apps import RunningApp
from deskhand.errors import Forbidden
from deskhand.settings import Guards
from deskhand.tree.text import quoted

# Matched in an app's name, program, window class or bundle id, without punctuation or ".exe".
_VAULTS = re.compile(
    "1password|onepassword|bitwarden|dashlane|lastpass|nordpass|protonpass|keepass|enpass|keepersecurity"
    "|roboform|passwordsafe|pwsafe|qtpass|buttercup|seahorse|worldsecrets|kwalletmanager"
    "|strongbox|macpass|keeperpassword|callpodkeeper|stickypassword|^credwiz$"
    "|keychainaccess|applepasswords|^passwords$|^secrets$|^passwordsandkeys$|^authenticator$"
    # The shell draws GNOME's own authentication prompts and its lock screen.
    "|^gnomeshell$"
)
_PROMPTS = re.compile(
    "gcrprompter|gnomekeyring|kwalletd|ksecretd|pinentry|askpass|polkit|policykit|^gksu|^kdesu"
    "|^lxqtsudo$|securityagent|coreautha|loginwindow|^consent$|credentialuibroker|^logonui"
    "|^lockapp|screensaver|screenlock|lightlocker|xsecurelock|^(i3|s|x|xtr|sway|hypr|a)lock$"
    "|greeter|applelocalauthentication|^authorizationhost$|^winlogon$"
)
# Whoever could answer these could grant themselves anything. Linux cuts a program's name short.
_GRANTERS = re.compile(
    "^xdgdesktoppor|freedesktopimplportal|usernotificationcenter$|accessauthwarn"
    "|coreservicesuiagent|^smartscreen$"
)


def check(guards: Guards, names: Iterable[str], shown: str) -> None:
    """Raise unless an app that goes by these names may be read and acted on."""
    if reason := objection(guards, names):
        raise Forbidden(f"{quoted(shown)} {reason}")


def objection(guards: Guards, names: Iterable[str]) -> str:
    """Why an app that goes by these names is guarded; empty if it is not."""
    known = {_bare(name) for name in names} - {""}

    def is_in(listed: Iterable[str]) -> bool:
        return not known.isdisjoint(map(_bare, listed))

    if is_denied(guards, known):
        return "is denied by --deny-app or a config file. Leave it alone."
    if any(map(is_granter, known)):
        return (
            "asks the person for permissions, so Deskhand neither reads nor touches it. Ask the "
            "person to answer it."
        )
    if any(_VAULTS.search(name) or _PROMPTS.search(name) for name in known):
        if not is_in(guards.allowed):
            return (
                "holds passwords or asks for them, so Deskhand neither reads nor touches it. Ask "
                "the person to deal with it; only they can lift this, with --allow-app."
            )
    if any(listed and not is_in(listed) for listed in (guards.allowed, guards.narrowed_to)):
        return "is not among the apps that --allow-app or a config file allows. Leave it alone."
    return ""


def is_denied(guards: Guards, names: Iterable[str]) -> bool:
    return not set(map(_bare, names)).isdisjoint(map(_bare, guards.denied))


def is_granter(name: str) -> bool:
    """Whether it is the name of a program that asks the person for permissions."""
    return bool(_GRANTERS.search(_bare(name)))


def screened(guards: Guards, entry: RunningApp) -> RunningApp:
    """The app as it is listed: a guarded one loses its titles, which say what is in it."""
    if not objection(guards, entry.names):
        return entry
    return entry._replace(windows=tuple(replace(w, title="(guarded)") for w in entry.windows))


def check_no_prompt(guards: Guards, running: Iterable[RunningApp]) -> None:
    """Raise if a password prompt or a lock screen is up, since it grabs the real keyboard."""
    for entry in running:
        is_prompt = any(_PROMPTS.search(_bare(name)) for name in entry.names)
        if is_prompt and entry.windows and objection(guards, entry.names):
            raise Forbidden(
                f"{quoted(entry.app.name)} is asking for a password or has locked the screen, and "
                "real input would reach it. Ask the person to deal with it."
            )


def _bare(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold().removesuffix(".exe"))
