import os

# scripts/test-gnome sets it.
_SCRIPTS = {"gnome": "DESKHAND_TEST_PORTALS", "kde": "DESKHAND_TEST_KDE"}
collect_ignore = [folder for folder, variable in _SCRIPTS.items() if variable not in os.environ]
