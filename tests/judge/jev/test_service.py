import json
import socket
import subprocess
import sys
import traceback

import pytest
from support.jev_inputs import PAD, SAVE, buttons, click, is_unsure, judged, node
from support.jev_stand_in import KEY, SILENCE, JevStandIn, Reply

from deskhand.errors import BadArgument
from deskhand.judge.base import Kind
from deskhand.judge.jev import JevError, JevJudge, RequestTimes
from deskhand.judge.jev.providers import choose_account
from deskhand.tree.nodes import State
from deskhand.tree.redact import MASK, Secrets
from deskhand.tree.roles import Role

# Providers


@pytest.mark.parametrize(
    ("extra", "provider", "model", "path"),
    [
        ({"AI_GATEWAY_API_KEY": "other-key"}, "typesafe", "jev-1.14.0", "/v1/systemone"),
        ({"TYPESAFE_API_KEY": " "}, "gateway", "typesafe-ai/jev", "/typesafe/v1/systemone"),
        (
            {"TYPESAFE_API_KEY": "other-key", "JEV_PROVIDER": "gateway"},
            "gateway",
            "typesafe-ai/jev",
            "/typesafe/v1/systemone",
        ),
    ],
)
def test_each_provider_gets_its_own_key_and_no_other(jev, connect, extra, provider, model, path):
    judge = connect(jev.env(provider) | extra)
    shown = [node(Role.STATIC_TEXT, key) for key in extra.values()]
    assert click(judge, judged(SAVE, *shown)).node == SAVE
    assert (judge.provider, judge.model) == (provider, model)
    assert [request.path for request in jev.requests] == [path]
    assert "other-key" not in repr(jev.requests)


def test_an_address_set_for_typesafe_is_not_used_for_the_gateway(jev):
    account = choose_account({"AI_GATEWAY_API_KEY": KEY, "TYPESAFE_BASE_URL": jev.url})
    assert account.url == "https://ai-gateway.vercel.sh/typesafe"


def test_the_process_environment_is_not_read(jev, connect, monkeypatch):
    with JevStandIn() as decoy:
        for name in ("TYPESAFE_BASE_URL", "http_proxy", "HTTP_PROXY", "ALL_PROXY"):
            monkeypatch.setenv(name, decoy.url)
        for name in ("TYPESAFE_API_KEY", "TYPESAFE_DEFAULT_MODEL", "JEV_PROVIDER", "no_proxy"):
            monkeypatch.setenv(name, "wrong")
        assert click(connect()).node == SAVE
        with pytest.raises(BadArgument, match="needs a key"):
            JevJudge({}, str)
    assert decoy.requests == []


def test_a_proxy_in_the_given_environment_is_used_unless_the_host_is_exempt(jev, connect):
    with JevStandIn() as proxy:
        secure = jev.url.replace("http", "https")
        env = jev.env() | {"TYPESAFE_BASE_URL": secure, "HTTPS_PROXY": proxy.url}
        with pytest.raises(JevError, match="cannot be reached"):
            click(connect(env))
    assert proxy.requests[0].path == secure.removeprefix("https://")
    assert KEY not in repr(proxy.requests)
    assert choose_account(env | {"NO_PROXY": "localhost, 127.0.0.1"}).proxy is None


@pytest.mark.parametrize(
    ("env", "message"),
    [
        ({"TYPESAFE_API_KEY": ""}, "Set TYPESAFE_API_KEY, or AI_GATEWAY_API_KEY"),
        ({"JEV_PROVIDER": "gatway"}, 'Did you mean "gateway"'),
        ({"JEV_PROVIDER": "gateway"}, "AI_GATEWAY_API_KEY is not set"),
        ({"TYPESAFE_API_KEY": f"Bearer {KEY}"}, "Copy it again"),
        ({"TYPESAFE_BASE_URL": "http://jev.invalid"}, "must be an https address"),
        ({"TYPESAFE_BASE_URL": "http://127.0.0.1:port"}, "must be an https address"),
        ({"TYPESAFE_BASE_URL": "https://ai-gateway.vercel.sh/typesafe"}, "JEV_PROVIDER=gateway"),
        ({"TYPESAFE_BASE_URL": "https://127.0.0.1", "HTTPS_PROXY": "ftp://127.0.0.1"}, "PROXY"),
    ],
)
def test_a_wrong_setting_is_refused_before_anything_is_sent(jev, env, message):
    with pytest.raises(BadArgument, match=message) as raised:
        JevJudge(jev.env() | env, str)
    assert KEY not in str(raised.value)


def test_without_the_sdk_the_judges_import_and_the_constructor_says_what_to_install(jev):
    program = (
        "import sys; sys.modules['typesafe_sdk'] = None\n"
        "import deskhand.judge.fallback, deskhand.judge.jev\n"
        f"deskhand.judge.jev.JevJudge({jev.env()}, str)"
    )
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    last_line = result.stderr.splitlines()[-1]
    assert "BadArgument" in last_line
    assert 'uv tool install ".[jev]"' in last_line


# Secrets


def test_no_secret_reaches_the_wire_or_the_trace(jev, connect):
    secret = 'hunter"2\\\nzebra'
    secrets, traffic = Secrets(), []
    judge = connect(mask=secrets.mask, on_traffic=traffic.append)
    secrets.add(secret)
    region = node(
        Role.GROUP,
        secret,
        node(Role.BUTTON, "", node(Role.STATIC_TEXT, secret), description=secret),
        node(Role.TEXT_FIELD, placeholder=secret),
        node(Role.TEXT_FIELD, "Code", value="never-typed", states=[State.SECRET]),
        *(node(Role.TEXT_AREA, value="x" * (n - 6) + secret) for n in (60, 100, 200, 400, 2000)),
    )
    where = judged(SAVE, region, title=secret)
    judge.pick(where, secret, Kind.CLICK, secret)
    judge.claims(where, [secret])
    judge.read(where, secret)
    judge.classify(where, [region], secret)
    assert [entry["request"] for entry in traffic] == [json.loads(r.text) for r in jev.requests]
    assert all(MASK in request.text for request in jev.requests)
    for text in (json.dumps(traffic), *(request.text for request in jev.requests)):
        assert [word for word in ("hunter", "zebra", "never-typed", KEY) if word in text] == []
    assert all("is data" in q["instructions"] for r in jev.requests for q in r.questions)


def test_a_masked_claim_is_not_matched_with_a_masked_field(jev, connect):
    jev.believe = 0.99
    login = judged(node(Role.TEXT_FIELD, "Code", value="other", states=[State.SECRET]))
    judge = connect(mask=lambda text: text.replace("hunter2", MASK))
    masked, plain = judge.claims(login, ["Code holds hunter2", "Code is filled in"])
    assert (is_unsure(masked.p), plain.p) == (True, 0.99)


def test_broken_unicode_does_not_stop_a_request(judge):
    assert click(judge, judged(SAVE, title="a\ud800"), "b\udfff").node == SAVE


# Failures


def test_a_refused_key_is_not_retried_and_never_quoted(jev, connect):
    traffic = []
    judge = connect(jev.env() | {"TYPESAFE_API_KEY": "stale-key"}, on_traffic=traffic.append)
    with pytest.raises(JevError, match=r"refused the key.*Check TYPESAFE_API_KEY") as raised:
        click(judge)
    assert "stale-key" not in "".join(traceback.format_exception(raised.value))
    assert [entry["error"] for entry in traffic] == [str(raised.value)]
    assert len(jev.requests) == 1


def test_retry_after_replaces_the_backoff(jev, connect):
    jev.script = [Reply(429, headers={"retry-after": 0}), Reply(429, headers={"retry-after-ms": 1})]
    # A backoff would not fit in the time allowed, so only the headers can lead to a retry.
    judge = connect(times=RequestTimes(backoff=1000))
    assert click(judge).node == SAVE
    assert (len(jev.requests), judge.usage.calls) == (3, 1)


def test_a_wait_beyond_the_deadline_is_reported_at_once(jev, judge):
    jev.script = [Reply(429, headers={"retry-after": 600})]
    with pytest.raises(JevError, match=r"limiting the rate.*in 600 s"):
        click(judge)


@pytest.mark.parametrize(
    ("status", "message"),
    [(408, "in time"), (429, "limiting the rate"), (500, "is failing"), (529, "is failing")],
)
def test_a_passing_fault_is_retried_three_times_and_no_more(jev, judge, status, message):
    jev.script = [Reply(status)] * 7
    with pytest.raises(JevError, match=message):
        click(judge)
    assert len(jev.requests) == 4
    assert click(judge).node == SAVE


@pytest.mark.parametrize(
    ("times", "message"),
    [
        (RequestTimes(attempt=0.05, retries=1, backoff=0), "did not answer in time"),
        (RequestTimes(judgement=0.05), r"did not answer within 0\.05 s"),
    ],
)
def test_a_silent_service_is_given_up_on(jev, connect, times, message):
    jev.script, traffic = [SILENCE] * 2, []
    with pytest.raises(JevError, match=message):
        click(connect(times=times, on_traffic=traffic.append))
    assert all("error" in entry for entry in traffic)


def test_a_service_that_is_down_is_named_as_unreachable(jev, connect):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        env = jev.env() | {"TYPESAFE_BASE_URL": f"http://127.0.0.1:{deaf.getsockname()[1]}"}
        with pytest.raises(JevError, match="cannot be reached"):
            click(connect(env))


def test_a_failed_heat_fails_the_pick(jev, judge):
    jev.choose, jev.script = "Item 299", [Reply(403)]
    with pytest.raises(JevError, match="refused the key"):
        click(judge, judged(*buttons(300)))


def test_a_redirect_does_not_carry_the_screen_elsewhere(jev, judge):
    with JevStandIn() as elsewhere:
        jev.script = [Reply(307, headers={"location": f"{elsewhere.url}/v1/systemone"})]
        with pytest.raises(JevError, match="refused the request"):
            click(judge)
    assert elsewhere.requests == []


def test_a_complaint_that_quotes_the_screen_is_not_taken_for_overflow(jev, judge):
    jev.script = [Reply(422, {"detail": [{"msg": "bad field", "input": "font size, tokens"}]})]
    with pytest.raises(JevError, match=r"refused the request.*bad field"):
        click(judge)


def answering(**answers):
    return {"model": "jev-1.14.0", "usage": {}, "answers": answers}


def choice(name, odds, confidence=0.9):
    return {"type": "choice", "choice": name, "probabilities": odds, "confidence": confidence}


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("<html>Sign in to the Wi-Fi</html>", "malformed"),
        (answering(q0=choice("2", {"2": 1}, None)), "malformed"),
        (answering(), "unanswered"),
        (answering(q0={"type": "essay"}), "unanswered"),
        (answering(q0={"type": "noul", "noul": 1}), "does not fit"),
        (answering(q0=choice("1", {"1": 1})), "does not fit"),
        (answering(q0=choice("2", {"3": 1})), "does not fit"),
        (answering(q0=choice("2", {"2": 7})), "does not fit"),
    ],
)
def test_a_reply_of_the_wrong_shape_picks_nothing(jev, judge, body, message):
    jev.script = [Reply(200, body)]
    with pytest.raises(JevError, match=message):
        click(judge)


@pytest.mark.parametrize("second", [{}, {"q1": {"type": "noul", "noul": 1.5}}])
def test_every_claim_needs_a_probability(jev, judge, second):
    jev.script = [Reply(200, answering(q0={"type": "noul", "noul": 1}, **second))]
    with pytest.raises(JevError, match=r"unanswered|does not fit"):
        judge.claims(PAD, ["Save is shown", "Quit is shown"])
