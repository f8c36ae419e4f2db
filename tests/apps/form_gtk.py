"""The form in GTK 3 or GTK 4: `form_gtk.py 3`."""

import os
import sys

import form_model
import gi

GTK4 = sys.argv[1] == "4"
gi.require_version("Gtk", f"{sys.argv[1]}.0")
from gi.repository import Gio, GLib, Gtk  # noqa: E402


def add(box, *children):
    for child in children:
        box.append(child) if GTK4 else box.add(child)
    return box


def scrolled(child, height):
    window = Gtk.ScrolledWindow(min_content_height=height, hexpand=True)
    window.set_child(child) if GTK4 else window.add(child)
    return window


class Form:
    def __init__(self, app):
        self.app = app
        self.events = []
        self.dialog = None
        self.extra = {}
        self.window = Gtk.ApplicationWindow(application=app, title=form_model.TITLE)
        self.window.set_show_menubar(True)
        self.window.set_default_size(420, -1)
        if os.environ.get("FORM_HEADER_BAR"):
            self.window.set_titlebar(Gtk.HeaderBar())
        self.build_menus()
        self.build_controls()
        page = add(Gtk.Box(orientation="vertical", spacing=6), self.grid, self.buttons, self.status)
        if GTK4:
            self.window.set_child(page)
        else:
            self.window.add(page)
            page.show_all()
        self.window.present()

    def build_menus(self):
        items, bar = Gio.Menu(), Gio.Menu()
        for name in ("Export", "Print", "Chord"):
            action = Gio.SimpleAction.new(name.lower())
            action.connect("activate", lambda *_, name=name: self.record(name))
            self.app.add_action(action)
            if name != "Chord":
                items.append(name, f"app.{name.lower()}")
        bar.append_submenu("File", items)
        self.app.set_menubar(bar)
        self.app.set_accels_for_action("app.chord", ["<Control><Shift>k"])

    def build_controls(self):
        self.name, self.email = Gtk.Entry(), Gtk.Entry(max_length=30)
        self.password = Gtk.Entry(visibility=False)
        self.notes = Gtk.TextView()
        self.quantity = Gtk.SpinButton.new_with_range(0, 100, 1)
        self.volume = Gtk.Scale.new_with_range(Gtk.Orientation.HORIZONTAL, 0, 100, 1)
        self.volume.set_draw_value(False)
        self.subscribe = Gtk.CheckButton(label="Subscribe")
        self.build_choices()
        self.fruit_view = scrolled(self.fruit, 90)
        self.grid = Gtk.Grid(row_spacing=4, column_spacing=8)
        rows = {
            "Name": self.name,
            "Email": self.email,
            "Password": self.password,
            "Notes": scrolled(self.notes, 40),
            "Quantity": self.quantity,
            "Volume": self.volume,
            "Size": self.size,
            "Fruit": self.fruit_view,
        }
        for row, (text, control) in enumerate(rows.items()):
            label = Gtk.Label(label=text, xalign=0)
            if text == "Name":
                label.set_mnemonic_widget(control)
            self.grid.attach(label, 0, row, 1, 1)
            self.grid.attach(control, 1, row, 1, 1)
        self.grid.attach(self.subscribe, 1, len(rows), 1, 1)
        self.status = Gtk.Label(label="Ready")
        save, delete, inert, review = map(self.button, ("Save", "Delete", "Inert", "Review"))
        delete.set_sensitive(False)
        self.on_right_click(save)
        self.buttons = add(Gtk.Box(spacing=6), save, delete, inert, review)

    def build_choices(self):
        if GTK4:
            self.size = Gtk.DropDown.new_from_strings(form_model.SIZES)
            self.fruit = add(Gtk.ListBox(), *(Gtk.Label(label=f) for f in form_model.FRUITS))
            return
        self.size = Gtk.ComboBoxText()
        for size in form_model.SIZES:
            self.size.append_text(size)
        self.size.set_active(0)
        store = Gtk.ListStore(str)
        for fruit in form_model.FRUITS:
            store.append([fruit])
        self.fruit = Gtk.TreeView(model=store, headers_visible=False)
        self.fruit.append_column(Gtk.TreeViewColumn("Fruit", Gtk.CellRendererText(), text=0))

    def button(self, label):
        button = Gtk.Button(label=label)
        handlers = {"Inert": lambda: self.events.append(label), "Review": self.review}
        button.connect("clicked", lambda _: handlers.get(label, lambda: self.record(label))())
        return button

    def on_right_click(self, widget):
        if GTK4:
            self.gesture = Gtk.GestureClick(button=3)
            widget.add_controller(self.gesture)
        else:
            self.gesture = Gtk.GestureMultiPress(widget=widget, button=3)
        self.gesture.connect("pressed", lambda *_: self.record("Right click"))

    def record(self, event):
        self.events.append(event)
        self.status.set_text(f"{event} {len(self.events)}")

    def review(self):
        self.dialog = Gtk.Dialog(title="Review order", transient_for=self.window, modal=True)
        self.comment = Gtk.Entry()
        add(self.dialog.get_content_area(), Gtk.Label(label="Comment"), self.comment)
        self.dialog.add_button("Close", Gtk.ResponseType.CLOSE)
        if GTK4:
            self.dialog.connect("response", self.close_review)
            self.dialog.present()
        else:
            self.dialog.show_all()
            self.dialog.run()
            self.close_review()

    def close_review(self, *_):
        self.dialog.destroy()
        self.dialog = None

    def insert(self, label):
        self.extra[label] = button = self.button(label)
        if GTK4:
            self.buttons.prepend(button)
        else:
            self.buttons.add(button)
            self.buttons.reorder_child(button, 0)
            button.show()

    def remove(self, label):
        button = self.extra.pop(label)
        self.buttons.remove(button) if GTK4 else button.destroy()

    def chosen_fruit(self):
        if GTK4:
            row = self.fruit.get_selected_row()
            return row and row.get_child().get_text()
        store, row = self.fruit.get_selection().get_selected()
        return row and store[row][0]

    def state(self):
        focus = self.window.get_focus()
        fields = {"name": self.name, "email": self.email, "password": self.password}
        within = (
            name
            for name, field in {**fields, "notes": self.notes}.items()
            if focus and (focus is field or focus.is_ancestor(field))
        )
        return {name: field.get_text() for name, field in fields.items()} | {
            "notes": self.notes.get_buffer().props.text,
            "quantity": self.quantity.get_value(),
            "volume": self.volume.get_value(),
            "size": form_model.SIZES[self.size.get_selected() if GTK4 else self.size.get_active()],
            "fruit": self.chosen_fruit(),
            "scroll": self.fruit_view.get_vadjustment().get_value(),
            "subscribe": self.subscribe.get_active(),
            "focus": next(within, None),
            "dialog": self.dialog and {"comment": self.comment.get_text()},
            "events": self.events,
        }


def start(app):
    form = Form(app)
    conditions = GLib.IO_IN | GLib.IO_HUP
    # Low priority: the form first handles all the input that it has been sent.
    GLib.io_add_watch(0, GLib.PRIORITY_LOW, conditions, lambda *_: form_model.answer(form))


GLib.set_prgname(os.environ.get("FORM_NAME", "form"))
application = Gtk.Application(flags=Gio.ApplicationFlags.NON_UNIQUE)
application.connect("activate", start)
application.run([])
