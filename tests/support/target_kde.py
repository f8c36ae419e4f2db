"""Wayland apps on a private KDE desktop, for the conformance suite."""

from deskhand.drivers.capabilities import Capability
from support.kde import KdeDesktop, KdePerson
from support.targets import Target

LACKS = ("WINDOW_INPUT", "CAPTURE", "COVERED_CAPTURE", "CURSOR", "ANY_TEXT", "CLIPBOARD")

TARGET = Target(
    KdeDesktop,
    KdePerson,
    frozenset(Capability[name] for name in LACKS),
    polite=("qt",),
    consent=lambda desktop, person, agent: person.allow_always(),
)
