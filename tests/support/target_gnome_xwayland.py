"""XWayland apps on a private GNOME desktop, for the conformance suite."""

import dataclasses

from support import target_gnome
from support.gnome import GnomeDesktop
from support.portal_host import XWAYLAND

TARGET = dataclasses.replace(target_gnome.TARGET, desktop=lambda: GnomeDesktop(XWAYLAND))
