import pytest

from deskhand.drivers.linux.atspi.shortcuts import shortcut


@pytest.mark.parametrize(
    ("binding", "shown"),
    [
        ("n;<Alt>f:n;<Primary>n", "Ctrl+N"),
        ("a;<Alt>f:a;<Primary><Shift>s", "Ctrl+Shift+S"),
        (";;<Control>plus", "Ctrl++"),
        (";;F5", "F5"),
        ("Ctrl+Q", "Ctrl+Q"),
        ("p;<Alt>f:p;", ""),
        ("p", ""),
    ],
)
def test_only_the_shortcut_is_taken_from_a_key_binding(binding, shown):
    assert shortcut(binding) == shown
