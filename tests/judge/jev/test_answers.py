import pytest
from support.jev_inputs import PAD, QUIT, SAVE, buttons, click, is_unsure, judged, node
from support.jev_stand_in import Reply

from deskhand.judge.base import SURELY, Kind
from deskhand.judge.jev import JevError
from deskhand.tree.nodes import Span, State
from deskhand.tree.roles import Role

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
    form = judged(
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
    assert click(judge, judged(*rows)).node == rows[1].children[1]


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
    assert click(judge, judged(*items)).node == items[987]
    assert [request.status for request in jev.requests] == [200] * 5
    *heats, run_off = (request.questions[0]["criteria"] for request in jev.requests)
    assert len({name for heat in heats for name in heat} - {"none"}) == 1000
    assert {'button "Item 3"', 'button "Item 987"'} <= set(run_off.values())


def test_every_heat_sees_the_elements_that_the_target_names(jev, judge):
    total = node(Role.STATIC_TEXT, "Total")
    click(judge, judged(SAVE, *buttons(300), total), f"between Total and #{SAVE.id}")
    assert len(jev.requests) == 2
    for request in jev.requests:
        assert 'static_text "Total"' in request.state["screen"]
        assert f'"Save" bounds=[10,20,40,60] #{SAVE.id}' in request.state["screen"]


def test_a_few_candidates_on_a_huge_screen_take_one_request(jev, judge):
    prose = [node(Role.STATIC_TEXT, "語" * 100) for _ in range(400)]
    assert click(judge, judged(SAVE, *prose, QUIT)).node == SAVE
    assert len(jev.requests) == 1


def test_equal_winners_of_two_heats_are_a_tie(jev, judge):
    jev.choose = lambda option, _: '"Item 3"' in option or '"Item 299"' in option
    assert click(judge, judged(*buttons(300))).node is None


@pytest.mark.parametrize("status", [400, 413, 422])
def test_an_overflowing_pick_is_halved_and_loses_no_candidate(jev, judge, status):
    items = buttons(100)
    jev.choose, jev.budget, jev.overflow = '"Item 99"', 1500, status
    assert click(judge, judged(*items)).node == items[99]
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
    assert not any(verdict.query for verdict in verdicts)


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
    partial = judged(SAVE, cut)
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
    [verdict] = judge.claims(judged(*buttons(300)), ["Item 299 is shown"])
    assert (jev.requests[0].status, jev.requests[-1].status) == (status, 200)
    assert "Item 299" not in jev.requests[-1].state["screen"]
    assert is_unsure(verdict.p)
    assert "only a part" in verdict.reason


def test_what_is_plainly_over_the_budget_is_never_sent(jev, judge):
    judge.claims(judged(*(node(Role.STATIC_TEXT, "語" * 500) for _ in range(200))), ["It is long"])
    with pytest.raises(JevError, match="too large"):
        judge.claims(PAD, ["word " * 30_000])
    assert [request.status for request in jev.requests] == [200]


# Readings and classes


def test_a_reading_may_cross_from_one_part_to_the_next(jev, judge):
    items = buttons(298)
    jev.choose = lambda option, asked: f'"Item {150 if "last line" in asked else 146}"' in option
    reading = judge.read(judged(*items), "Which are on offer?")
    assert (reading.first, reading.last) == (items[146], items[150])


def test_a_row_and_its_cells_count_as_one_answer(jev, judge):
    row = node(Role.TABLE_ROW, "Ada", node(Role.TABLE_CELL, "Ada"), node(Role.TABLE_CELL, "Ada L"))
    jev.choose = "Ada"
    assert judge.read(judged(row, *buttons(9)), "Who?").first == row


@pytest.mark.parametrize("choose", ["absent", '"'])
def test_no_answer_or_flat_odds_are_not_a_reading(jev, judge, choose):
    jev.choose = choose
    reading = judge.read(judged(*buttons(9)), "Who?")
    assert (reading.first, reading.last, len(reading.guesses)) == (None, None, 3)


def test_a_screen_is_classified_and_each_region_weighed(jev, judge):
    def believe(instructions, state):
        if "intent" not in state:
            return 0.95 if "gone wrong" in instructions else 0.02
        index = int(instructions.split("screen[")[1].split("]")[0])
        return float('"Item 68"' in state["screen"][index])

    items = buttons(70)
    jev.choose, jev.believe = "form:", believe
    found = judge.classify(judged(*items), items, "item 68")
    assert (found.screen, found.confidence > SURELY) == ("form", True)
    assert found.signals == {"blockingDialog": 0.02, "error": 0.95, "loading": 0.02}
    assert found.relevance == tuple(float(number == 68) for number in range(70))
    cut = judge.classify(judged(node(Role.GROUP, outside=3)), [])
    assert (cut.signals["error"], is_unsure(cut.signals["loading"])) == (0.95, True)
