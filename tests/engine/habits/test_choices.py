"""A choice is confirmed only by its own state, and is made only as a person could make it."""

from support import documents
from support.agent import Stepping
from support.apps import APPS, Fixture


def opened(agents, form, shows):
    form.tell("state")
    app = Stepping(agents("--tools", "steps,indexed", "--input", "takeover"))
    app.open(form.pid, shows)
    return app


def test_a_pages_choices(desktop, agents):
    with documents.page(desktop, (APPS / "choices.html").read_text()) as page:
        app = opened(agents, page, "Public")
        app.step(fill={"target": "City", "value": "Oslo"})
        app.step(select={"target": "City", "value": "Oslo"})
        assert page["city"] == "Oslo"
        app.step(select={"target": "the Tags list", "value": "Red"})
        assert page["tags"] == ["Red"]
        app.step(click="Blue")
        assert page["tags"] == ["Blue"]
        refused = app.attempt(select={"target": "Steps", "value": "Payment"})
        assert (refused["status"], "is not selected" in refused["detail"]) == ("error", True)
        app.step(fill={"target": "To", "value": ""})
        assert page["recipients"] == ["ann", "bob"]
        app.step(fill={"target": "Volume", "value": "70"})
        assert (page["volume"], page["loudest"]) == ("70", 70)
        app.step(select={"target": "the Labels list", "value": "Bug"})
        assert page["bug"] == "true"
        app.step(rightclick="Work")
        assert page["context"] == "Work"
        assert "unconfirmed" in app.step(fill={"target": "Weight", "value": "1500"})["detail"]
        assert "unconfirmed" in app.step(check="Public")["detail"]
        assert page["public"] is False


def test_what_stops_a_person_stops_a_write(desktop, agents):
    with Fixture(desktop, ["locks_gtk.py"]) as form:
        app = opened(agents, form, "Seek")
        assert "disabled" in app.attempt(select={"target": "Size", "value": "Medium"})["detail"]
        assert form["size"] == 0
        assert app.attempt(fill={"target": "Log", "value": "new"})["status"] == "error"
        assert form["log"].startswith("Locked header")
        app.step(fill={"target": "Count", "value": "7"})
        app.step(fill={"target": "the Seek slider", "value": "70"})
        assert (form["counts"], form["sought"]) == ([5], 70)
