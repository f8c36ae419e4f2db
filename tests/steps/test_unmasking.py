"""Masking a secret changes what is printed, and never a verdict."""

import pytest
from support.memory import widget


@pytest.fixture
def app(desk, pad):
    stepping = desk.steps(pad)
    for secret in ("beta-secret-2", "alpha-secret-1"):
        stepping.step(fill={"target": "Password", "value": secret})
    pad["Password"].value = ""
    pad["Ready"].name = "Key alpha-secret-1 is in use"
    return stepping


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        ('"alpha-secret-1" is shown', "pass"),
        ('"beta-secret-2" is shown', "fail"),
        ('"beta-secret-2" is not shown', "pass"),
        ('"alpha" is not shown', "fail"),
    ],
)
def test_one_secret_is_not_taken_for_another(app, claim, status):
    assert app.attempt(expect=claim)["status"] == status
    answer = app.call("ask", claims=[claim])["answers"][0]["answer"]
    assert answer == {"pass": "yes", "fail": "no"}[status]
    assert "-secret-" not in "".join(app.texts)


def test_a_claim_about_a_hidden_secret_is_unsure(app):
    app.step(fill={"target": "Password", "value": "alpha-secret-1"})
    assert app.attempt(expect='The Password field is "beta-secret-2"')["status"] == "inconclusive"


def test_a_limit_on_tokens_is_no_secret(desk):
    limit = widget("text_field", "Token limit", value="100", accept=lambda _: "100")
    form = desk.driver.start("chat", limit, widget("static_text", "Page 250 of 900"))
    app = desk.steps(form)
    assert app.attempt(fill={"target": "Token limit", "value": "250"})["status"] == "error"
    assert "Page 250 of 900" in app.call("snapshot")["aria"]
