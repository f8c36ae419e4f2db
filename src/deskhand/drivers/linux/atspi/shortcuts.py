"""A menu entry's shortcut as its menu shows it, from the key binding that its toolkit gives."""

import re

_MODIFIERS = {"primary": "Ctrl", "control": "Ctrl", "mod1": "Alt", "mod4": "Super"}
_KEYS = {"plus": "+", "minus": "-", "comma": ",", "period": ".", "slash": "/", "equal": "="}
_LONGEST = 80


def shortcut(binding: str) -> str:
    """ATK gives `n;<Alt>f:n;<Primary>n`, of which the last is the shortcut. Qt gives `Ctrl+N`."""
    if len(binding) > _LONGEST:
        return ""
    if binding.count(";") < 2:
        return "" if ";" in binding or "<" in binding or len(binding) < 2 else binding
    last = binding.split(";", 2)[2]
    held = [_MODIFIERS.get(name.lower(), name) for name in re.findall(r"<(\w+)>", last)]
    key = last.rpartition(">")[2]
    key = _KEYS.get(key, key[:1].upper() + key[1:].replace("_", " "))
    return "+".join((*held, key)) if key else ""
