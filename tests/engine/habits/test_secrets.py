"""No secret of a real app shows in a tree, a result or a screenshot."""

import re

import pytest
from support import documents
from support.agent import Stepping
from support.habits import control


def shown(app):
    app.call("snapshot")
    return "".join(app.texts)


@pytest.mark.parametrize("toolkit", ["gtk3", "gtk4", "qt6", "chromium"])
def test_a_hidden_entry_is_secret_by_any_name_and_stays_so_when_it_is_shown(show):
    form, app = show(control("text Word password", value="hunter-22"))
    assert "hunter" not in shown(app)
    form.tell("reveal", "Word")
    app.step(click="the Word field")
    assert ("hunter" in shown(app), form["shown"]["Word"]) == (False, "hunter-22")


@pytest.mark.parametrize("toolkit", ["gtk4"])
def test_what_is_written_to_an_empty_hidden_entry_is_secret(show):
    form, app = show("text Word password")
    app.step(fill={"target": "Word", "value": "tiger-lily-7"})
    assert ("tiger" in shown(app), form["shown"]["Word"]) == (False, "tiger-lily-7")


@pytest.mark.parametrize("toolkit", ["chromium"])
def test_cards_codes_and_tokens_are_secret(show):
    values = {"Pay card": "4111111111111111", "Enter code": "902173", "Card_number": "5500-77"}
    _, app = show(*(control(f"text {words}", value=value) for words, value in values.items()))
    assert [value for value in values.values() if value in shown(app)] == []


@pytest.mark.parametrize("toolkit", ["chromium"])
def test_a_code_that_only_autocomplete_marks_is_masked_and_other_numbers_are_not(show):
    values = {"Here code": "902173", "Amount": "150000", "Tag code": ""}
    form, app = show(*(control(f"text {words}", value=value) for words, value in values.items()))
    app.step(fill={"target": "Tag", "value": "314159"})
    assert form["shown"]["Here"] == "902173"
    assert [n for n in ("902173", "150000", "314159") if n in shown(app)] == ["150000"]
    app.step(expect='The Here field is exactly "902173"')


def test_a_short_code_is_masked_in_a_page_that_speaks_of_one(desktop, agents):
    html = """<p>Wpisz kod z wiadomości</p><label>Tutaj <input autocomplete=one-time-code></label>
    <label>Year <input value=2031></label>"""
    with documents.page(desktop, html) as page:
        page.tell("state")
        app = Stepping(agents("--tools", "steps,indexed", "--input", "takeover"))
        app.open(page.pid, "Tutaj")
        app.step(fill={"target": "Tutaj", "value": "7319"})
        assert re.findall(r"\b(?:7319|2031)\b", shown(app))[-1:] == ["2031"]
        assert not re.search(r"\b7319\b", shown(app))
        app.step(expect='The Tutaj field is exactly "7319"')


def test_a_secret_is_masked_however_a_page_draws_it(desktop, agents):
    slots = "".join(f"<input size=1 aria-label='Code {n}'>" for n in "ABCD")
    html = f"""<h1>Enter the verification code</h1><p>{slots}
    <div style="position:relative;display:flex;width:300px" id=row><input aria-label=Passcode
     style="position:absolute;inset:0;color:transparent;background:none" oninput="
     for (const [n, slot] of row.querySelectorAll('div').entries()) slot.innerText = value[n] ?? ''"
    >{"<div style='width:40px;height:30px'></div>" * 4}</div>
    <p><label>Access <input id=access style="-webkit-text-security:disc"></label>
    <p>Stored <span id=stored><input type=password value=Zebra-stored-9></span>
    <button onclick="stored.textContent = stored.firstChild.value">Show</button>
    <p>Key <span id=key>••••••••••••</span>
    <button onclick="key.innerText='sk-Heron-31'">Peek</button>
    <script>state = () => [access.value, stored.innerText, key.innerText, row.innerText]</script>"""
    with documents.page(desktop, html) as page:
        page.tell("state")
        app = Stepping(agents("--tools", "steps,indexed", "--input", "takeover"))
        app.open(page.pid, "Peek")
        for target, value in {"Code B": "5", "Passcode": "4829", "Access": "Walrus-77x"}.items():
            app.step(fill={"target": target, "value": value})
        app.step(click="Show")
        app.step(click="Peek")
        assert page.tell("state") == ["Walrus-77x", "Zebra-stored-9", "sk-Heron-31", "4\n8\n2\n9"]
        assert re.findall(r'Walrus|Zebra|Heron|"[54829]\\?"', shown(app)) == []
        assert "Stored" in app.texts[-1]


def test_a_password_that_a_form_puts_in_the_address_is_masked(desktop, agents):
    html = """<form><label>Password <input type=password name=p></label></form>
    <p id=sent></p><script>sent.textContent = location.search && `Sent ${location.search}`
    </script>"""
    with documents.page(desktop, html) as page:
        page.tell("state")
        app = Stepping(agents("--tools", "steps,indexed", "--input", "takeover"))
        app.open(page.pid, "Password")
        app.step(fill={"target": "Password", "value": "p@ss wörd&1"})
        app.step(press="Enter")
        app.step(wait='"Sent" is shown')
        assert "Sent ?p=[REDACTED]" in shown(app)
