"""The form of awkward habits in Tk, which has no tree. It has no date, slider, table or tree."""

import socket
import sys
import tkinter as tk
from tkinter import ttk

import form_model
import habits_model as model


class Form(model.Habits):
    def __init__(self):
        super().__init__()
        self.root = tk.Tk(className="habits")
        self.root.title(model.TITLE)
        # With this Tk also gives its pid, by which the tests find its window.
        self.root.client(socket.gethostname())
        self.root.config(menu=(bar := tk.Menu(self.root)))
        self.menu = tk.Menu(bar, tearoff=False)
        self.menu.add_command(label="Store", command=lambda: self.press("Store", "save"))
        bar.add_cascade(label="File", menu=self.menu)
        self.page, self.variables = tk.Frame(self.root), {}
        self.page.pack(fill="both", expand=True)
        self.page.columnconfigure(1, minsize=300)
        for row, (label, widget) in enumerate(self.build()):
            if label:
                tk.Label(self.page, text=label).grid(row=row, column=0, sticky="w", padx=6)
            widget.grid(row=row, column=1, sticky="we" if label else "w", padx=6, pady=3)
        status = tk.Label(self.page, text="Ready")
        status.grid(columnspan=2, sticky="w", padx=6)
        self.say = lambda text: status.config(text=text)

    def after(self, milliseconds, act):
        self.root.after(milliseconds, act)

    def stored_by(self, entry, name, habit):
        self.variables[name] = variable = tk.StringVar(value=entry.get())
        entry.config(textvariable=variable)
        events = {"late": ["<FocusOut>", "<Return>"], "edited": ["<KeyRelease>"]}.get(habit, [])
        for event in events:
            entry.bind(event, lambda _: self.store(name), add=True)
        if not events:
            variable.trace_add("write", lambda *_: self.after(0, lambda: self.store(name)))

    def text(self, name, habit):
        entry = tk.Entry(self.page, show="*" * habit.startswith("password"))
        self.readers[name] = entry.get
        self.stored_by(entry, name, habit)
        allowed = {"digits": lambda t: t.isdigit() or not t, "limit": lambda t: len(t) <= 5}
        if habit in allowed:
            entry.config(validate="key", validatecommand=(entry.register(allowed[habit]), "%P"))
        if habit == "jump":
            entry.bind("<FocusIn>", lambda _: self.later(30, self.widgets["Notes"].focus_set))
        # This tag's handler runs once the entry has taken the key.
        entry.bindtags((*entry.bindtags(), f"typed{name}"))
        entry.bind_class(f"typed{name}", "<Key>", lambda key: self.typed(entry, habit, key.char))
        return entry

    def typed(self, entry, habit, character):
        text = entry.get()
        if not (character and character.isprintable()):
            return
        if (shown := model.reformatted(habit, text)) != text:
            entry.delete(0, "end")
            entry.insert(0, shown)
        elif habit == "caret":
            entry.icursor(0)
        elif habit == "complete" and model.COMPLETION.startswith(text):
            entry.insert("end", model.COMPLETION[len(text) :])
            entry.selection_range(len(text), "end")
            entry.icursor(len(text))
        elif habit.endswith("advance") and len(text) == 3:
            self.widgets["Notes"].focus_set()

    def reveal(self, name):
        self.widgets[name].config(show="")

    def notes(self, name, habit):
        area = tk.Text(self.page, height=5, width=30)
        self.readers[name] = lambda: area.get("1.0", "end-1c")
        area.bind("<KeyRelease>", lambda _: self.store(name))
        return area

    def number(self, name, habit):
        spin = tk.Spinbox(self.page, from_=-100, to=1000)
        self.readers[name] = lambda: number_in(spin.get())
        self.stored_by(spin, name, habit)
        self.variables[name].set("0")
        return spin

    def check(self, name, habit):
        self.variables[name] = variable = tk.BooleanVar()
        self.readers[name] = variable.get

        def answer():
            self.later(0, lambda: variable.set(self.stored[name]))
            if habit != "revert":
                self.store(name)

        return tk.Checkbutton(self.page, text=name, variable=variable, command=answer)

    def choice(self, name, habit):
        box = ttk.Combobox(self.page, values=model.OPTIONS, state="readonly")
        box.current(0)
        self.readers[name] = box.get

        def answer(_):
            self.later(0, lambda: box.set(self.stored[name]))
            if habit != "revert":
                self.store(name)

        box.bind("<<ComboboxSelected>>", answer)
        return box

    def rows(self, name, habit):
        holder, self.person_rows = tk.Frame(self.page), []
        for index in range(len(self.people)):
            row = tk.Frame(holder)
            self.variables[index] = tk.BooleanVar()
            box = tk.Checkbutton(row, text="Select", variable=self.variables[index])
            label = tk.Label(row, width=8)
            remove = tk.Button(row, text="Remove", command=lambda index=index: self.remove(index))
            for widget in (box, label, remove):
                widget.pack(side="left")
            self.person_rows.append((row, label, remove))
        self.show_people()
        return holder

    def show_people(self):
        for index, (row, label, _) in enumerate(self.person_rows):
            row.grid(row=index, pady=2) if index < len(self.people) else row.grid_remove()
            label.config(text="".join(self.people[index : index + 1]))

    def button(self, name, habit):
        return tk.Button(self.page, text=name, command=lambda: self.press(name, habit))

    def ticker(self, name, habit):
        label = tk.Label(self.page)
        self.tick(habit, lambda text: label.config(text=text))
        return label

    def cover(self):
        self.sheet = tk.Frame(self.root)
        tk.Label(self.sheet, text="We value your privacy").pack(pady=20)
        self.dismiss = tk.Button(self.sheet, text="Dismiss")
        self.dismiss.config(command=lambda: (self.presses.append("Dismiss"), self.uncover()))
        self.dismiss.pack()
        self.sheet.place(relwidth=1, relheight=1)

    def uncover(self):
        self.sheet.destroy()
        self.sheet = None

    def open_dialog(self):
        dialog = tk.Toplevel(self.root)
        dialog.title("Report")
        dialog.transient(self.root)
        self.close = tk.Button(dialog, text="Close", command=dialog.destroy)
        self.close.pack(padx=60, pady=20)
        dialog.bind("<Destroy>", lambda _: setattr(self, "dialog", None))
        dialog.bind("<Visibility>", lambda _: dialog.grab_set())
        self.dialog = dialog

    def has_focus(self, widget):
        return str(self.root.tk.call("focus", "-lastfor", self.root)) == str(widget)

    def places(self):
        def centre(widget):
            x, y = widget.winfo_rootx(), widget.winfo_rooty()
            return [x + widget.winfo_width() // 2, y + widget.winfo_height() // 2]

        self.root.update_idletasks()
        places = {name: centre(widget) for name, widget in self.widgets.items()}
        for person, (_, _, remove) in zip(self.people, self.person_rows or (), strict=False):
            places[f"Remove {person}"] = centre(remove)
        x, y = self.root.winfo_rootx(), self.root.winfo_rooty()
        places |= {"File": [x + 20, y - 16], "Store": [x + 30, y + 12]}
        places |= {"Dismiss": centre(self.dismiss)} if self.sheet else {}
        return places | ({"Close": centre(self.close)} if self.dialog else {})


def number_in(text):
    try:
        return float(text or 0)
    except ValueError:
        return None


form = Form()
form.root.tk.createfilehandler(
    sys.stdin, tk.READABLE, lambda *_: form_model.answer(form) or form.root.quit()
)
form.root.mainloop()
