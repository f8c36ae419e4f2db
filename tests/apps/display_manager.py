"""Says on a private system bus that GDM is there. Without it GNOME Shell has no lock screen."""

from gi.repository import Gio, GLib

NAME = "org.gnome.DisplayManager"
INTERFACE = f"""<node><interface name="{NAME}.Manager">
<property name="Version" type="s" access="read"/></interface></node>"""

bus = Gio.bus_get_sync(Gio.BusType.SYSTEM)
manager = Gio.DBusNodeInfo.new_for_xml(INTERFACE).interfaces[0]
bus.register_object(
    "/org/gnome/DisplayManager/Manager", manager, None, lambda *_: GLib.Variant("s", "43.0")
)
Gio.bus_own_name_on_connection(bus, NAME, Gio.BusNameOwnerFlags.NONE)
GLib.MainLoop().run()
