"""A GTK 3 window that shows a page in WebKit, and answers with the page's own account."""

import json
import sys

import gi

gi.require_versions({"Gtk": "3.0", "WebKit2": "4.1"})
from gi.repository import GLib, Gtk, WebKit2  # noqa: E402


def ask(*_):
    def answer(_, result):
        state = view.evaluate_javascript_finish(result).to_string()
        print(json.dumps(json.loads(state)), flush=True)

    if line := sys.stdin.readline():
        view.evaluate_javascript("JSON.stringify(state())", -1, None, None, None, answer)
    return bool(line)


view = WebKit2.WebView()
view.load_uri(sys.argv[1])
Gtk.Window(title="Web view", default_width=500, default_height=600, child=view).show_all()
GLib.io_add_watch(sys.stdin, GLib.IO_IN, ask)
Gtk.main()
