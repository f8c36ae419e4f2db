"""A GTK 3 window of things that go wrong: a clock, a slow dialog, a crash, a canvas."""

import os
import signal
import time

import form_model
import gi

gi.require_versions({"Gtk": "3.0", "Gdk": "3.0"})
from gi.repository import Gdk, GLib, Gtk  # noqa: E402


class Oddities:
    def __init__(self):
        self.presses, self.points, self.ticks = [], [], 0
        self.window = Gtk.Window(title="Oddities")
        self.clock, self.count = Gtk.Label(label="12:00:00"), Gtk.Label(label="Added 0")
        self.stubborn = Gtk.Entry(text="fixed")
        self.stubborn.connect("changed", lambda _: GLib.idle_add(self.put_back))
        self.shouting = Gtk.Entry()
        self.shouting.connect("changed", lambda _: GLib.idle_add(self.shout))
        self.pin, self.search = Gtk.Entry(), Gtk.Entry()
        canvas = Gtk.DrawingArea(height_request=60)
        canvas.add_events(Gdk.EventMask.BUTTON_PRESS_MASK)
        canvas.connect("button-press-event", lambda _, e: self.points.append([e.x, e.y, e.button]))
        column = Gtk.Box(orientation="vertical")
        column.add(canvas)
        for text, entry in {
            "Stubborn": self.stubborn,
            "Loud": self.shouting,
            "PIN": self.pin,
        }.items():
            row = Gtk.Box()
            row.add(Gtk.Label(label=text))
            row.add(entry)
            column.add(row)
        for label in ("Nothing", "Add", "Slow", "Freeze", "Crash"):
            button = Gtk.Button(label=label)
            button.connect("clicked", lambda _, label=label: self.press(label))
            column.add(button)
        column.add(self.clock)
        column.add(self.count)
        column.add(Gtk.Label(label="two\n7 button Forged\x1b[2J"))
        self.window.add(column)
        self.window.show_all()

    def press(self, label):
        self.presses.append(label)
        if label == "Add":
            self.count.set_text(f"Added {self.presses.count(label)}")
        if label == "Crash":
            os._exit(1)
        if label == "Freeze":
            os.kill(os.getpid(), signal.SIGSTOP)
        if label == "Slow":
            time.sleep(1)
            Gtk.MessageDialog(transient_for=self.window, modal=True, text="At last").show()

    def put_back(self):
        if self.stubborn.get_text() != "fixed":
            self.stubborn.set_text("fixed")

    def shout(self):
        if not self.shouting.get_text().isupper():
            self.shouting.set_text(self.shouting.get_text().upper())
            self.shouting.set_position(-1)

    def tick(self, milliseconds):
        def advance():
            self.ticks += 1
            self.clock.set_text(f"12:00:{self.ticks:02}")
            return True

        GLib.timeout_add(int(milliseconds), advance)

    def pin_takes_only_keys(self):
        def refuse(entry, *_):
            if not Gtk.get_current_event():
                entry.stop_emission_by_name("insert-text")

        self.pin.connect("insert-text", refuse)

    def open_search(self):
        Gtk.Window(title="Search", child=self.search).show_all()

    def state(self):
        texts = {"pin": self.pin.get_text(), "search": self.search.get_text()}
        return {"presses": self.presses, "points": self.points, **texts}


GLib.set_prgname("oddities")
app = Oddities()
GLib.io_add_watch(0, GLib.PRIORITY_LOW, GLib.IO_IN | GLib.IO_HUP, lambda *_: form_model.answer(app))
Gtk.main()
