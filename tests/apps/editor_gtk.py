"""Menus of every kind, a drop-down and tabs, in GTK 3 or GTK 4: `editor_gtk.py 3`."""

import sys

import form_model
import gi
from gi.repository import GLib

GTK4 = sys.argv[1] == "4"
# Before GTK starts, so that the window and the accessibility bus give the app one name.
GLib.set_prgname("Editor")
gi.require_version("Gtk", f"{sys.argv[1]}.0")
from gi.repository import Gio, Gtk  # noqa: E402


def box(orientation, *children):
    made = Gtk.Box(orientation=orientation, spacing=6)
    for child in children:
        made.append(child) if GTK4 else made.add(child)
    return made


class Editor:
    def __init__(self, app):
        self.app, self.events = app, []
        self.window = Gtk.ApplicationWindow(application=app, title="Editor", show_menubar=True)
        self.window.set_default_size(420, 300)
        file, bar = self.menu("Export"), Gio.Menu()
        file.append_submenu("Recent", self.menu("Monday", "Tuesday"))
        bar.append_submenu("File", file)
        bar.append_submenu("Help", self.menu("About"))
        app.set_menubar(bar)
        more = Gtk.MenuButton(label="More", menu_model=self.menu("Rename", "Archive"))
        self.status = Gtk.Label(label="Ready")
        row = box("horizontal", more, self.clip(), Gtk.Label(label="Size"), self.sizes())
        page = box("vertical", row, self.tabs(), self.status)
        if GTK4:
            self.window.set_child(page)
        else:
            self.window.add(page)
            page.show_all()
        self.window.present()

    def menu(self, *names):
        menu = Gio.Menu()
        for name in names:
            action = Gio.SimpleAction.new(name.lower())
            action.connect("activate", lambda *_, name=name: self.record(name))
            self.app.add_action(action)
            menu.append(name, f"app.{name.lower()}")
        return menu

    def clip(self):
        """A button with a context menu."""
        button, model = Gtk.Button(label="Clip"), self.menu("Cut", "Paste")
        if GTK4:
            self.context = Gtk.PopoverMenu.new_from_model(model)
            self.context.set_parent(button)
            self.gesture = Gtk.GestureClick(button=3)
            self.gesture.connect("pressed", lambda *_: self.context.popup())
            button.add_controller(self.gesture)
        else:
            self.context = Gtk.Menu.new_from_model(model)
            self.context.attach_to_widget(self.window)
            self.gesture = Gtk.GestureMultiPress(widget=button, button=3)
            self.gesture.connect("pressed", lambda *_: self.context.popup_at_pointer())
        return button

    def sizes(self):
        if GTK4:
            self.size = Gtk.DropDown.new_from_strings(form_model.SIZES)
        else:
            self.size = Gtk.ComboBoxText()
            for size in form_model.SIZES:
                self.size.append_text(size)
            self.size.set_active(0)
        return self.size

    def tabs(self):
        notebook = Gtk.Notebook(vexpand=True)
        for title, option in (("General", "Bold"), ("Advanced", "Verbose")):
            apply = Gtk.Button(label="Apply")
            apply.connect("clicked", lambda _, title=title: self.record(f"Apply {title}"))
            page = box("vertical", Gtk.CheckButton(label=option), apply)
            notebook.append_page(page, Gtk.Label(label=title))
        return notebook

    def record(self, event):
        self.events.append(event)
        self.status.set_text(f"Did {event}")

    def state(self):
        chosen = self.size.get_selected() if GTK4 else self.size.get_active()
        return {"events": self.events, "size": form_model.SIZES[chosen]}


def start(app):
    editor = Editor(app)
    conditions = GLib.IO_IN | GLib.IO_HUP
    GLib.io_add_watch(0, GLib.PRIORITY_LOW, conditions, lambda *_: form_model.answer(editor))


application = Gtk.Application(flags=Gio.ApplicationFlags.NON_UNIQUE)
application.connect("activate", start)
application.run([])
