import asyncio
import itertools
import json
import socket
import subprocess
import sys
import traceback

import pytest
from support.jev_stand_in import KEY, SILENCE, JevStandIn, Reply

from deskhand.errors import BadArgument
from deskhand.judge.base import SURELY, SURELY_NOT, Kind, Scene
from deskhand.judge.jev import JevError, JevJudge, Patience
from deskhand.judge.jev.providers import choose_account
from deskhand.tree.geometry import Rect
from deskhand.tree.nodes import Node, Span, State, Tree
from deskhand.tree.redact import MASK, Secrets
from deskhand.tree.roles import Role

QUICK = Patience(backoff=0)
_ids = itertools.count()


def node(role, name="", *children, states=(), **fields):
    id = next(_ids)
    return Node(f"k{id}", role, name, children=children, states=frozenset(states), id=id, **fields)


def scene(*children, title="Pad"):
    return Scene(Tree(node(Role.APPLICATION, "Pad", node(Role.WINDOW, "Draft", *children))), title)


def buttons(count):
    return [node(Role.BUTTON, f"Item {number}") for number in range(count)]


SAVE = node(Role.BUTTON, "Save", bounds=Rect(10, 20, 30, 40))
QUIT = node(Role.BUTTON, "Quit", states=[State.DISABLED])
PAD = scene(SAVE, QUIT)


@pytest.fixture
def jev():
    with JevStandIn(choose='"Save"') as stand_in:
        yield stand_in


@pytest.fixture
def connect(jev):
    """Makes judges whose methods are called without `await`."""

    class Waited:
        def __init__(self, judge):
            self.judge = judge

        def __getattr__(self, name):
            found = getattr(self.judge, name)
            return (lambda *arguments: runner.run(found(*arguments))) if callable(found) else found

    def make(env=None, mask=str, on_traffic=None, patience=QUICK):
        made.append(Waited(JevJudge(env or jev.env(), mask, on_traffic, patience=patience)))
        return made[-1]

    made = []
    with asyncio.Runner() as runner:
        yield make
        for judge in made:
            judge.close()


@pytest.fixture
def judge(connect):
    return connect()


def click(judge, where=PAD, target="the disk icon"):
    return judge.pick(where, target, Kind.CLICK)


def is_unsure(p):
    return SURELY_NOT < p < SURELY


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
    assert click(judge, scene(SAVE, *shown)).node == SAVE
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
    assert 'pip install ".[jev]"' in last_line


# Picks


def test_a_pick_gives_the_node_and_counts_what_it_cost(jev, judge):
    pick = judge.pick(PAD, "the disk icon", Kind.CLICK, "keep the draft")
    assert (pick.node, pick.exact, pick.guesses[0].node) == (SAVE, False, SAVE)
    [request] = jev.requests
    assert (request.state["target"], request.state["goal"]) == ("the disk icon", "keep the draft")
    assert (judge.usage.calls, judge.usage.tokens) == (1, request.tokens)


@pytest.mark.parametrize(("choose", "reason"), [("Print", "no such"), ("button", "not sure")])
def test_no_match_or_a_tie_is_an_abstention(jev, judge, choose, reason):
    jev.choose = choose
    pick = click(judge)
    assert pick.node is None
    assert pick.confidence < 0.5
    assert reason in pick.reason
    assert {guess.node for guess in pick.guesses} == {SAVE, QUIT}


@pytest.mark.parametrize(
    ("kind", "names"),
    [
        (Kind.CLICK, "Quit Wrap Subject Locked Size Ada"),
        (Kind.FILL, "Subject Locked"),
        (Kind.CHECK, "Wrap"),
        (Kind.SELECT, "Size People Pages"),
        (Kind.SCROLL, "Draft Subject Locked People Ada Age Pages Note"),
        (Kind.REGION, "Pad Draft Quit Wrap Subject Locked Size People Ada Age Pages Note"),
    ],
)
def test_only_elements_that_suit_the_kind_are_offered(jev, judge, kind, names):
    form = scene(
        QUIT,
        node(Role.CHECK_BOX, "Wrap", states=[State.CHECKABLE, State.DISABLED]),
        node(Role.TEXT_FIELD, "Subject", states=[State.EDITABLE]),
        node(Role.TEXT_FIELD, "Locked", states=[State.DISABLED]),
        node(Role.COMBO_BOX, "Size"),
        node(Role.TABLE, "People", node(Role.TABLE_ROW, "Ada", node(Role.TABLE_CELL, "Age"))),
        node(Role.TAB_GROUP, "Pages"),
        node(Role.STATIC_TEXT, "Note"),
    )
    judge.pick(form, "it", kind)
    _, *offered = jev.requests[0].questions[0]["criteria"].values()
    assert [text.split('"')[1] for text in offered] == names.split()


def test_nothing_is_sent_when_there_is_nothing_to_ask(jev, judge):
    assert judge.pick(PAD, "the name", Kind.FILL).node is None
    assert judge.claims(PAD, []) == []
    assert jev.requests == []


def test_twins_are_told_apart_by_their_row_and_rank(jev, judge):
    rows = [
        node(Role.TABLE_ROW, "", node(Role.TABLE_CELL, name), node(Role.BUTTON, "Delete"))
        for name in ("Ada", "Bo")
    ]
    jev.choose = 'button "Delete" in table_row "Bo Delete" (2 of 2 alike)'
    assert click(judge, scene(*rows)).node == rows[1].children[1]


@pytest.mark.parametrize(
    ("words", "spatial"),
    [("left of Quit", True), ("the biggest", True), ("слева", True), ("the Copyright", False)],
)
def test_bounds_are_sent_only_for_words_of_place_or_size(jev, judge, words, spatial):
    click(judge, target=words)
    judge.claims(PAD, [words])
    sent = ["bounds=[10,20,40,60]" in request.state["screen"] for request in jev.requests]
    assert sent == [spatial, spatial]


def test_a_thousand_candidates_go_in_heats_and_a_run_off(jev, judge):
    items = buttons(1000)
    jev.choose = lambda option, _: ('"Item 3"' in option) + 9 * ('"Item 987"' in option)
    assert click(judge, scene(*items)).node == items[987]
    assert [request.status for request in jev.requests] == [200] * 5
    *heats, run_off = (request.questions[0]["criteria"] for request in jev.requests)
    assert len({name for heat in heats for name in heat} - {"none"}) == 1000
    assert {'button "Item 3"', 'button "Item 987"'} <= set(run_off.values())


def test_every_heat_sees_the_elements_that_the_target_names(jev, judge):
    total = node(Role.STATIC_TEXT, "Total")
    click(judge, scene(SAVE, *buttons(300), total), f"between Total and #{SAVE.id}")
    assert len(jev.requests) == 2
    for request in jev.requests:
        assert 'static_text "Total"' in request.state["screen"]
        assert f'"Save" bounds=[10,20,40,60] #{SAVE.id}' in request.state["screen"]


def test_a_few_candidates_on_a_huge_screen_take_one_request(jev, judge):
    prose = [node(Role.STATIC_TEXT, "語" * 100) for _ in range(400)]
    assert click(judge, scene(SAVE, *prose, QUIT)).node == SAVE
    assert len(jev.requests) == 1


def test_equal_winners_of_two_heats_are_a_tie(jev, judge):
    jev.choose = lambda option, _: '"Item 3"' in option or '"Item 299"' in option
    assert click(judge, scene(*buttons(300))).node is None


@pytest.mark.parametrize("status", [400, 413, 422])
def test_an_overflowing_pick_is_halved_and_loses_no_candidate(jev, judge, status):
    items = buttons(100)
    jev.choose, jev.budget, jev.overflow = '"Item 99"', 1500, status
    assert click(judge, scene(*items)).node == items[99]
    assert jev.requests[0].status == status


def test_halving_ends_when_nothing_fits(jev, judge):
    jev.budget = 10
    with pytest.raises(JevError, match=r"too large.*within"):
        click(judge)


def test_a_run_off_that_would_be_no_smaller_is_not_held(jev, judge):
    jev.choose, jev.script = "button", [Reply(413)]
    with pytest.raises(JevError, match="too large for Jev to compare"):
        click(judge)


# Claims


def test_claims_are_answered_in_order_however_many(jev, judge):
    def believe(instructions, state):
        index = int(instructions.split("claims[")[1].split("]")[0])
        return int(state["claims"][index]) / 20

    jev.believe = believe
    verdicts = judge.claims(PAD, [str(number) for number in range(21)])
    assert [verdict.p for verdict in verdicts] == [number / 20 for number in range(21)]
    assert not any(verdict.facts for verdict in verdicts)


@pytest.mark.parametrize(
    "cut",
    [
        node(Role.LIST, rows=Span(0, 10, 50)),
        node(Role.GROUP, states=[State.TRUNCATED]),
        node(Role.WINDOW, states=[State.NO_TREE]),
        node(Role.TEXT_AREA, value="long " * 500),
    ],
)
def test_a_partial_tree_proves_what_it_shows_and_no_absence(jev, judge, cut):
    partial = scene(SAVE, cut)
    jev.believe = 0.99
    shown, quoting, *wider = judge.claims(
        partial,
        ["Save is shown", 'It says "No files"', "There is no error", "The list has 10 rows"],
    )
    assert (shown.p, quoting.p) == (0.99, 0.99)
    assert [is_unsure(verdict.p) for verdict in wider] == [True, True]
    jev.believe = 0.01
    assert is_unsure(judge.claims(partial, ["Zoe is listed"])[0].p)
    jev.believe = lambda instructions, _: 0.2 if "only a part" in instructions else 0.99
    assert is_unsure(judge.claims(partial, ["Es gibt keinen Fehler"])[0].p)


@pytest.mark.parametrize("status", [400, 422])
def test_a_halved_tree_does_not_refute_what_was_cut(jev, judge, status):
    jev.budget, jev.overflow, jev.believe = 1500, status, 0.01
    [verdict] = judge.claims(scene(*buttons(300)), ["Item 299 is shown"])
    assert (jev.requests[0].status, jev.requests[-1].status) == (status, 200)
    assert "Item 299" not in jev.requests[-1].state["screen"]
    assert is_unsure(verdict.p)
    assert "only a part" in verdict.reason


def test_what_is_plainly_over_the_budget_is_never_sent(jev, judge):
    judge.claims(scene(*(node(Role.STATIC_TEXT, "語" * 500) for _ in range(200))), ["It is long"])
    with pytest.raises(JevError, match="too large"):
        judge.claims(PAD, ["word " * 30_000])
    assert [request.status for request in jev.requests] == [200]


# Readings and classes


def test_a_reading_may_cross_from_one_part_to_the_next(jev, judge):
    items = buttons(298)
    jev.choose = lambda option, asked: f'"Item {150 if "last line" in asked else 146}"' in option
    reading = judge.read(scene(*items), "Which are on offer?")
    assert (reading.first, reading.last) == (items[146], items[150])


def test_a_row_and_its_cells_count_as_one_answer(jev, judge):
    row = node(Role.TABLE_ROW, "Ada", node(Role.TABLE_CELL, "Ada"), node(Role.TABLE_CELL, "Ada L"))
    jev.choose = "Ada"
    assert judge.read(scene(row, *buttons(9)), "Who?").first == row


@pytest.mark.parametrize("choose", ["absent", '"'])
def test_no_answer_or_flat_odds_are_not_a_reading(jev, judge, choose):
    jev.choose = choose
    reading = judge.read(scene(*buttons(9)), "Who?")
    assert (reading.first, reading.last, len(reading.guesses)) == (None, None, 3)


def test_a_screen_is_classified_and_each_region_weighed(jev, judge):
    def believe(instructions, state):
        if "intent" not in state:
            return 0.95 if "gone wrong" in instructions else 0.02
        index = int(instructions.split("screen[")[1].split("]")[0])
        return float('"Item 68"' in state["screen"][index])

    items = buttons(70)
    jev.choose, jev.believe = "form:", believe
    found = judge.classify(scene(*items), items, "item 68")
    assert (found.screen, found.confidence > SURELY) == ("form", True)
    assert found.signals == {"blockingDialog": 0.02, "error": 0.95, "loading": 0.02}
    assert found.relevance == tuple(float(number == 68) for number in range(70))
    cut = judge.classify(scene(node(Role.GROUP, outside=3)), [])
    assert (cut.signals["error"], is_unsure(cut.signals["loading"])) == (0.95, True)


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
    where = scene(SAVE, region, title=secret)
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
    login = scene(node(Role.TEXT_FIELD, "Code", value="other", states=[State.SECRET]))
    judge = connect(mask=lambda text: text.replace("hunter2", MASK))
    masked, plain = judge.claims(login, ["Code holds hunter2", "Code is filled in"])
    assert (is_unsure(masked.p), plain.p) == (True, 0.99)


def test_broken_unicode_does_not_stop_a_request(judge):
    assert click(judge, scene(SAVE, title="a\ud800"), "b\udfff").node == SAVE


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
    judge = connect(patience=Patience(backoff=1000))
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
    ("patience", "message"),
    [
        (Patience(attempt=0.05, retries=1, backoff=0), "did not answer in time"),
        (Patience(judgement=0.05), r"did not answer within 0\.05 s"),
    ],
)
def test_a_silent_service_is_given_up_on(jev, connect, patience, message):
    jev.script, traffic = [SILENCE] * 2, []
    with pytest.raises(JevError, match=message):
        click(connect(patience=patience, on_traffic=traffic.append))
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
        click(judge, scene(*buttons(300)))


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
