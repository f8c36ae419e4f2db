import os

# scripts/test-gnome sets it.
collect_ignore = [] if os.environ.get("DESKHAND_TEST_PORTALS") else ["gnome"]
