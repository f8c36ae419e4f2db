"""Secrets that an app shows as plain text."""

import pytest
from support.trees import node

from deskhand.tree.geometry import Rect
from deskhand.tree.labels import apply_labels
from deskhand.tree.redact import Secrets, legible_secrets, redact_fields
from deskhand.tree.reveals import Reveals

PLACE = Rect(0, 0, 200, 20)


def after(*texts, role="static_text"):
    """What is known once one place has shown each text in turn."""
    reveals = Reveals(secrets := Secrets())
    for text in texts:
        reveals.note(node("window", "Vault", node(role, text, bounds=PLACE))._replace(key="top"))
    return secrets


@pytest.mark.parametrize("role", ["static_text", "table_cell", "button"])
@pytest.mark.parametrize(
    ("texts", "left"),
    [
        (["••••••••", "Zebra-9"], "[REDACTED]"),
        (["Password: ••••", "Password: Zebra-9"], "Password: [REDACTED]"),
        (["********", "…", "correct horse battery staple"], "[REDACTED]"),
        (["•••", "737"], "[REDACTED]"),
        (["Ready", "Your key is ghp_0123456789abcdefABCD."], "Your key is [REDACTED]."),
        (["••••••", "$1,250.00"], "$1,250.00"),
        (["Ready", "Zebra-9"], "Zebra-9"),
        (["•••", "Rename"], "Rename"),
        (["••••••", "Welcome back, Ann"], "Welcome back, Ann"),
        (["Ready", "Use hf_hub_download_file"], "Use hf_hub_download_file"),
    ],
)
def test_what_takes_the_place_of_dots_is_masked(texts, left, role):
    assert after(*texts, role=role).mask(texts[-1]) == left


@pytest.mark.parametrize("role", ["text_area", "combo_box"])
def test_dots_in_a_document_or_a_choice_hide_nothing(role):
    assert not after("Visa •••• 4242", "PayPal", role=role)


def test_a_plain_word_is_masked_only_where_it_is_a_whole_text():
    secrets = after("••••••", "Premium")
    assert list(map(secrets.mask, ("Premium", "Premium help"))) == ["[REDACTED]", "Premium help"]


def test_a_code_is_masked_with_its_characters_set_apart():
    (secrets := Secrets()).add("5829")
    field = node("text_field", "Code", value="5829", bounds=Rect(0, 50, 1, 1))
    slots = (node("static_text", c, bounds=PLACE.moved(200 * n, 0)) for n, c in enumerate("5829"))
    masked = secrets.mask_tree(node("window", "", field, *slots, node("button", "5 8 2 9")))
    assert {part.name for part in masked.children[1:]} == {"[REDACTED]"}


def test_a_line_of_a_secret_is_masked():
    (secrets := Secrets()).add(f"BEGIN\n{(line := 'MIIEvQIBADANBgkqhkiG9w0BAQEF')}\nEND")
    assert secrets.mask(f"Bad line {line}") == "Bad line [REDACTED]"


def test_a_key_that_a_secret_field_holds_is_masked_beside_it():
    field = node("text_field", "Secret key", value="k9-Zebra-41")
    window = node("window", "", field, node("static_text", "export KEY=k9-Zebra-41"))
    assert redact_fields(window).children[1].name == "export KEY=[REDACTED]"


@pytest.mark.parametrize("role", ["button", "static_text"])
def test_what_follows_a_form_with_a_password_is_no_secret(role):
    password = node("text_field", "Password", value="[REDACTED]", states="secret", bounds=PLACE)
    reveals = Reveals(secrets := Secrets())
    for parts in ([password, node("button", "Sign in")], [node(role, "Dashboard", bounds=PLACE)]):
        reveals.note(node("window", "Vault", *parts)._replace(key="top"))
    assert not secrets


@pytest.mark.parametrize("is_tied", [False, True])
def test_a_secret_in_a_fields_label_is_blacked_out(is_tied):
    (secrets := Secrets()).add("Pelican-47")
    label = node("static_text", "Saved Pelican-47", bounds=PLACE)
    ties = (label.key,) if is_tied else ()
    field = node("text_field", "", value="", bounds=PLACE.moved(210, 0), labelled_by=ties)
    window = apply_labels(node("window", "Vault", label, field))
    assert legible_secrets(secrets.mask_tree(window)) == [PLACE]


@pytest.mark.parametrize(
    ("text", "is_masked"),
    [
        ("Your new password is: Kiwi-Lamp-204", True),
        ("API key: q8Zt41mmPx90.", True),
        ("The password is incorrect.", False),
        ("Password: 8-character minimum", False),
        ("Last change of password: 2026-01-04", False),
    ],
)
def test_what_a_message_announces_as_a_secret_is_one_unless_it_is_a_word(text, is_masked):
    assert (after(text).mask(text) != text) is is_masked


def test_the_cells_of_a_column_of_passwords_are_secrets():
    lines = ("Site", "Password"), ("bank24.example", "Otter-Piano-58"), ("shop", "Never")
    cells = (
        node("table_cell", text, bounds=Rect(x * 100, y * 20, 100, 20), states="header" * (not y))
        for y, line in enumerate(lines)
        for x, text in enumerate(line)
    )
    Reveals(secrets := Secrets()).note(node("table", "", *cells, bounds=Rect(0, 0, 200, 60)))
    assert list(secrets.texts) == ["Otter-Piano-58"]
