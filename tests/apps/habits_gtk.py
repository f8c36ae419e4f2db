"""The form of awkward habits in GTK 3 or GTK 4: `habits_gtk.py 3`."""

import subprocess
import sys

import form_model
import gi
import habits_model as model
from gi.repository import GLib

GTK4 = sys.argv[1] == "4"
GLib.set_prgname("habits")
gi.require_versions({"Gtk": f"{sys.argv[1]}.0", "GdkX11": f"{sys.argv[1]}.0"})
from gi.repository import GdkX11, Gtk  # noqa: E402, F401 - GdkX11 gives surfaces their ids


def box(orientation, *children):
    made = Gtk.Box(orientation=orientation, spacing=4)
    for child in children:
        add(made, child)
    return made


def add(holder, child):
    holder.append(child) if GTK4 else holder.add(child)
    show(child)


def show(widget):
    widget.show() if GTK4 else widget.show_all()


def button(label, act):
    made = Gtk.Button(label=label)
    made.connect("clicked", lambda _: act())
    return made


def on_focus(widget, way, act):
    """Call `act` when the focus comes "in" or goes "out"."""
    if GTK4:
        widget.add_controller(controller := Gtk.EventControllerFocus())
        controller.connect({"in": "enter", "out": "leave"}[way], lambda _: act())
    else:
        widget.connect(f"focus-{way}-event", lambda *_: act() and False)


def on_key_release(widget, act):
    if GTK4:
        controller = Gtk.EventControllerKey(propagation_phase=Gtk.PropagationPhase.CAPTURE)
        controller.connect("key-released", lambda *_: act())
        widget.add_controller(controller)
    else:
        widget.connect("key-release-event", lambda *_: act() and False)


class Form(model.Habits):
    def __init__(self):
        super().__init__()
        self.window = Gtk.Window(title=model.TITLE, default_width=420)
        self.grid = Gtk.Grid(column_spacing=8, row_spacing=2)
        self.spots, self.origins = {}, {}
        rows = [(None, Gtk.Button(label="Help")), *self.build()]
        rows.append((None, status := Gtk.Label(label="Ready")))
        for number, (text, widget) in enumerate(rows):
            widget.set_hexpand(True)
            self.grid.attach(widget, 1, number, 1, 1)
            if text:
                self.grid.attach(Gtk.Label(label=text), 0, number, 1, 1)
        self.say = status.set_text
        self.overlay = Gtk.Overlay(child=self.grid)
        page = box("vertical", *([] if GTK4 else [self.menu_bar()]), self.overlay)
        self.window.set_child(page) if GTK4 else self.window.add(page)
        show(self.window)

    def menu_bar(self):
        bar, menu = Gtk.MenuBar(), Gtk.Menu()
        self.entry = Gtk.MenuItem(label="Store")
        self.entry.connect("activate", lambda _: self.press("Store", "save"))
        menu.add(self.entry)
        self.widgets["File"] = Gtk.MenuItem(label="File", submenu=menu)
        bar.add(self.widgets["File"])
        return bar

    def after(self, milliseconds, act):
        GLib.timeout_add(milliseconds, lambda: act() and False)

    def text(self, name, habit):
        entry = Gtk.Entry(visibility=not habit.startswith("password"))
        inner = entry.get_delegate() if GTK4 else entry
        self.readers[name] = entry.get_text

        def store(*_):
            self.store(name)

        def on_change(act):
            entry.connect("changed", lambda _: name in self.stored and act(entry.get_text()))

        if habit == "late":
            on_focus(entry, "out", store)
            entry.connect("activate", store)
        elif habit == "edited":
            on_key_release(entry, store)
        else:
            entry.connect("changed", store)
        if habit == "digits":
            stop = inner.stop_emission_by_name
            inner.connect("insert-text", lambda _, new, *__: new.isdigit() or stop("insert-text"))
        elif habit == "limit":
            entry.set_max_length(5)
        elif habit in {"upper", "mask"}:
            on_change(lambda _: self.soon(lambda: self.reformat(entry, habit)))
        elif habit == "caret":
            on_change(lambda _: self.soon(lambda: entry.set_position(0)))
        elif habit in {"complete", "complete unselected"}:
            words = Gtk.ListStore(str)
            words.append([model.COMPLETION])
            completion = Gtk.EntryCompletion(model=words, inline_completion=True)
            completion.set_text_column(0)
            completion.set_popup_completion(False)
            entry.set_completion(completion)
            if habit == "complete unselected":
                on_change(lambda _: self.soon(lambda: self.unselect_offer(entry)))
        elif habit == "jump":
            on_focus(entry, "in", lambda: self.later(30, self.widgets["Notes"].grab_focus))
        elif habit in {"advance", "password advance"}:
            on_change(lambda t: len(t) == 3 and self.soon(self.widgets["Notes"].grab_focus))
        return entry

    def soon(self, act):
        """Once the key that is being handled is done with, and before the next."""
        GLib.idle_add(lambda: act() and False, priority=GLib.PRIORITY_HIGH)

    def reformat(self, entry, habit):
        if (text := model.reformatted(habit, entry.get_text())) != entry.get_text():
            entry.set_text(text)
            entry.set_position(-1)

    def unselect_offer(self, entry):
        if (bounds := entry.get_selection_bounds()) and bounds[0]:
            entry.set_position(bounds[0])

    def reveal(self, name):
        self.widgets[name].set_visibility(True)

    def notes(self, name, habit):
        view = Gtk.TextView(height_request=56, accepts_tab=False)
        self.readers[name] = lambda: view.get_buffer().props.text
        view.get_buffer().connect("changed", lambda _: self.store(name))
        return view

    def number(self, name, habit):
        spin = Gtk.SpinButton.new_with_range(-100, 1000, 0.01)
        spin.set_value(0)
        self.readers[name] = lambda: float(spin.get_text().rstrip("-.") or 0)
        if habit == "late":
            on_focus(spin, "out", lambda: self.store(name))
            spin.connect("value-changed", lambda _: self.has_focus(spin) or self.store(name))
        else:
            spin.connect("changed", lambda _: self.store(name))
        return spin

    def slider(self, name, habit):
        scale = Gtk.Scale.new_with_range(Gtk.Orientation.HORIZONTAL, 0, 100, 25)
        scale.connect(
            "value-changed", lambda _: scale.set_value(round(scale.get_value() / 25) * 25)
        )
        scale.connect("value-changed", lambda _: self.store(name))
        self.readers[name] = scale.get_value
        return scale

    def answer(self, name, habit, make):
        def rebuild():
            old, new = self.widgets[name], make(name, habit)
            if GTK4:
                row = self.grid.query_child(old)[1]
            else:
                row = self.grid.child_get_property(old, "top-attach")
            self.grid.remove(old)
            self.grid.attach(new, 1, row, 1, 1)
            self.widgets[name] = new
            show(new)

        if habit != "revert":
            self.store(name)
        if habit in {"revert", "rebuild"}:
            self.later(0, rebuild)

    def check(self, name, habit):
        check = Gtk.CheckButton(label=name, active=self.stored.get(name, False), halign="start")
        self.readers[name] = check.get_active
        check.connect("toggled", lambda _: self.answer(name, habit, self.check))
        return check

    def choice(self, name, habit):
        index = model.OPTIONS.index(self.stored.get(name, model.OPTIONS[0]))
        if GTK4:
            choice = Gtk.DropDown.new_from_strings(model.OPTIONS)
            choice.set_selected(index)
        else:
            choice = Gtk.ComboBoxText()
            for option in model.OPTIONS:
                choice.append_text(option)
            choice.set_active(index)
        chosen = choice.get_selected if GTK4 else choice.get_active
        self.readers[name] = lambda: model.OPTIONS[chosen()]
        signal = "notify::selected" if GTK4 else "changed"
        choice.connect(signal, lambda *_: self.answer(name, habit, self.choice))
        return choice

    def rows(self, name, habit):
        self.person_rows = []
        for index, person in enumerate(self.people):
            label = Gtk.Label(label=person, hexpand=True)
            remove = button("Remove", lambda index=index: self.remove(index))
            row = box("horizontal", Gtk.CheckButton(label="Select"), label, remove)
            self.person_rows.append((row, label, remove))
        return box("vertical", *(row for row, _, _ in self.person_rows))

    def show_people(self):
        for index, (row, label, _) in enumerate(self.person_rows):
            row.set_visible(index < len(self.people))
            label.set_text("".join(self.people[index : index + 1]))

    def table(self, name, habit):
        store = Gtk.ListStore(str, str)
        view, count = Gtk.TreeView(model=store), Gtk.CellRendererText(editable=True)
        view.append_column(Gtk.TreeViewColumn("Item", Gtk.CellRendererText(), text=0))
        view.append_column(Gtk.TreeViewColumn("Count", count, text=1))
        for row, texts in enumerate(model.STOCK):
            store.append(texts)
            self.spots[f"Count of {texts[0]}"] = view, row, 1

        def edited(_, path, text):
            store[path][1] = text
            self.store(name)

        count.connect("edited", edited)
        self.readers[name] = lambda: dict(map(tuple, store))
        return view

    def tree(self, name, habit):
        store = Gtk.TreeStore(str, bool)
        view, toggle = Gtk.TreeView(model=store, headers_visible=False), Gtk.CellRendererToggle()
        view.set_show_expanders(False)
        column, text = Gtk.TreeViewColumn(), Gtk.CellRendererText()
        for renderer, attribute, number in ((toggle, "active", 1), (text, "text", 0)):
            column.pack_start(renderer, False)
            column.add_attribute(renderer, attribute, number)
        view.append_column(column)
        for row, (item, _) in enumerate(model.STOCK):
            store.append(None, [f"{item} kit", False])
            self.spots[f"{item} kit"] = view, row, 0

        def toggled(_, path):
            store[path][1] = not store[path][1]
            self.store(name)

        toggle.connect("toggled", toggled)
        self.readers[name] = lambda: dict(map(tuple, store))
        return view

    def button(self, name, habit):
        made = button(name, lambda: self.press(made.get_label(), habit))
        return made

    def relabel(self, name, *words):
        self.widgets[name].set_label(" ".join(words))

    def ticker(self, name, habit):
        line = box("horizontal", label := Gtk.Label())
        labels = [label]

        def log(text):
            labels.append(Gtk.Label(label=text))
            add(line, labels[-1])
            if len(labels) > 2:
                line.remove(labels.pop(0))

        self.tick(habit, log if habit == "log" else label.set_text)
        return line

    def cover(self):
        self.dismiss = button("Dismiss", lambda: (self.presses.append("Dismiss"), self.uncover()))
        self.dismiss.set_vexpand(True)
        self.sheet = box("vertical", Gtk.Label(label="We value your privacy"), self.dismiss)
        self.sheet.get_style_context().add_class("background")
        self.overlay.add_overlay(self.sheet)
        show(self.sheet)

    def uncover(self):
        (self.overlay.remove_overlay if GTK4 else self.overlay.remove)(self.sheet)
        self.sheet = None

    def open_dialog(self):
        def close():
            self.dialog.destroy()
            self.dialog = None

        self.close = button("Close", close)
        self.dialog = Gtk.Window(title="Report", transient_for=self.window, modal=True)
        self.dialog.set_child(self.close) if GTK4 else self.dialog.add(self.close)
        show(self.dialog)

    def has_focus(self, widget):
        focus = self.window.get_focus()
        return bool(focus and (focus is widget or focus.is_ancestor(widget)))

    def origin(self, top):
        """Where the corner of a window's widgets is on the screen. GTK 4 does not know."""
        if not GTK4:
            return top.get_window().get_origin()[1:]
        if top not in self.origins:
            said = subprocess.check_output(["xwininfo", "-id", str(top.get_surface().get_xid())])
            x, y = (int(line.split()[-1]) for line in said.splitlines() if b"Absolute" in line)
            if b"IsViewable" not in said:
                return x, y
            dx, dy = top.get_surface_transform()
            self.origins[top] = x + dx, y + dy
        return self.origins[top]

    def place(self, widget, x=None, y=None):
        top = widget.get_native() if GTK4 else widget.get_toplevel()
        width, height = widget.get_allocated_width(), widget.get_allocated_height()
        x = width // (4 if isinstance(widget, Gtk.SpinButton) else 2) if x is None else x
        inner = widget.translate_coordinates(top, x, height // 2 if y is None else y) or (0, 0)
        return [int(a + b) for a, b in zip(inner, self.origin(top), strict=True)]

    def places(self):
        places = {name: self.place(widget) for name, widget in self.widgets.items()}
        for person, (_, _, remove) in zip(self.people, self.person_rows or (), strict=False):
            places[f"Remove {person}"] = self.place(remove)
        for name, (view, row, column) in self.spots.items():
            area = view.get_cell_area(Gtk.TreePath(row), view.get_column(column))
            inside = area.x + 10, area.y + area.height // 2
            places[name] = self.place(view, *view.convert_bin_window_to_widget_coords(*inside))
        if not GTK4 and self.entry.get_mapped():
            places["Store"] = self.place(self.entry)
        places |= {"Dismiss": self.place(self.dismiss)} if self.sheet else {}
        return places | ({"Close": self.place(self.close)} if self.dialog else {})


loop = GLib.MainLoop()
form = Form()
conditions = GLib.IO_IN | GLib.IO_HUP
GLib.io_add_watch(
    0, GLib.PRIORITY_LOW, conditions, lambda *_: form_model.answer(form) or loop.quit()
)
loop.run()
