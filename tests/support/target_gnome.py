"""Wayland apps on a private GNOME desktop, for the conformance suite."""

from deskhand.drivers.capabilities import Capability
from support.agent import Driven, Pointing, Stepping
from support.apps import Fixture, form_command
from support.gnome import GnomeDesktop
from support.gnome_person import GnomePerson
from support.targets import Target

LACKS = ("WINDOW_INPUT", "COVERED_CAPTURE", "POINTER_RETURN", "CURSOR", "ANY_TEXT")
LACKS += ("WINDOW_CONTROL", "CLIPBOARD")


def consent(desktop, person, agent):
    """Have the agent press a key in an app of no account, and the person allow that."""
    tools = {tool.name for tool in agent.tools()}
    if tools.isdisjoint({"press_key", "step"}):
        with person.answering():
            Pointing(agent).lease()
        return
    active = person.arrangement()[0]
    with Fixture(desktop, form_command("qt"), FORM_TITLE="Consent", FORM_ROWS="3") as form:
        person.activate(person.window(form.pid))
        with person.answering():
            if "press_key" in tools:
                Driven(agent, form.pid, "button Review").do("press_key", key="F9")
            else:
                steps = Stepping(agent)
                steps.open(form.pid, "Review")
                steps.step(press="F9")
    if active:
        person.activate(active)


TARGET = Target(
    GnomeDesktop,
    GnomePerson,
    frozenset(Capability[name] for name in LACKS),
    polite=("qt",),
    consent=consent,
)
