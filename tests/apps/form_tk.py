"""The form in Tk, which has no accessibility tree."""

import socket
import sys
import tkinter as tk
from tkinter import ttk

import form_model


class Form:
    def __init__(self):
        self.root = tk.Tk(className="form")
        self.root.title(form_model.TITLE)
        # With this Tk also gives its pid, by which the tests find its window.
        self.root.client(socket.gethostname())
        self.events, self.dialog, self.extra = [], None, {}
        self.root.config(menu=(bar := tk.Menu(self.root)))
        bar.add_cascade(label="File", menu=(menu := tk.Menu(bar, tearoff=False)))
        for name in ("Export", "Print"):
            menu.add_command(label=name, command=lambda name=name: self.record(name))
        self.root.bind_all("<Control-K>", lambda _: self.record("Chord"))
        self.build_controls()

    def build_controls(self):
        root = self.root
        limit = root.register(lambda text: len(text) <= 30), "%P"
        self.name, self.password = tk.Entry(root), tk.Entry(root, show="*")
        self.email = tk.Entry(root, validate="key", validatecommand=limit)
        self.notes = tk.Text(root, height=3, width=30)
        self.quantity = tk.Spinbox(root, from_=0, to=100)
        self.volume = tk.Scale(root, orient="horizontal", showvalue=False)
        self.sizes = ttk.Combobox(root, values=form_model.SIZES, state="readonly")
        self.sizes.current(0)
        self.fruit = tk.Listbox(root, height=5, exportselection=False)
        self.fruit.insert("end", *form_model.FRUITS)
        self.subscribe = tk.BooleanVar()
        rows = {"Name": self.name, "Email": self.email, "Password": self.password}
        rows |= {"Notes": self.notes, "Quantity": self.quantity, "Volume": self.volume}
        rows |= {"Size": self.sizes, "Fruit": self.fruit}
        for row, (text, control) in enumerate(rows.items()):
            tk.Label(root, text=text).grid(row=row, column=0, sticky="w", padx=6)
            control.grid(row=row, column=1, sticky="we", padx=6, pady=3)
        box = tk.Checkbutton(root, text="Subscribe", variable=self.subscribe)
        box.grid(row=len(rows), column=1, sticky="w")
        self.buttons = tk.Frame(root)
        self.buttons.grid(row=len(rows) + 1, columnspan=2)
        save, delete, *_ = [self.button(n) for n in ("Save", "Delete", "Inert", "Review")]
        delete.config(state="disabled")
        save.bind("<Button-3>", lambda _: self.record("Right click"))
        self.status = tk.Label(root, text="Ready")
        self.status.grid(row=len(rows) + 2, columnspan=2, sticky="w", padx=6)

    def button(self, label, **place):
        handlers = {"Inert": lambda: self.events.append(label), "Review": self.review}
        command = handlers.get(label, lambda: self.record(label))
        button = tk.Button(self.buttons, text=label, command=command)
        button.pack(side="left", padx=3, pady=3, **place)
        return button

    def record(self, event):
        self.events.append(event)
        self.status.config(text=f"{event} {len(self.events)}")

    def say(self, *words):
        self.status.config(text=" ".join(words))

    def bury(self, word):
        """Write in the notes, and scroll past it to blank lines."""
        self.notes.insert("end", word + "\n" * 8)
        self.notes.see("end")

    def review(self):
        self.dialog = tk.Toplevel(self.root)
        self.dialog.title("Review order")
        self.dialog.transient(self.root)
        self.comment = tk.Entry(self.dialog)
        close = tk.Button(self.dialog, text="Close", command=self.dialog.destroy)
        for widget in (tk.Label(self.dialog, text="Comment"), self.comment, close):
            widget.pack(anchor="w", padx=8, pady=3)
        self.dialog.wait_visibility()
        self.dialog.grab_set()
        self.dialog.wait_window()
        self.dialog = None

    def insert(self, label):
        self.extra[label] = self.button(label, before=self.buttons.pack_slaves()[0])

    def remove(self, label):
        self.extra.pop(label).destroy()

    def state(self):
        self.root.update_idletasks()
        fields = {"name": self.name, "email": self.email, "password": self.password}
        names = {field: name for name, field in {**fields, "notes": self.notes}.items()}
        return {name: field.get() for name, field in fields.items()} | {
            "notes": self.notes.get("1.0", "end-1c"),
            "quantity": int(self.quantity.get() or 0),
            "volume": self.volume.get(),
            "size": self.sizes.get(),
            "fruit": next(map(self.fruit.get, self.fruit.curselection()), None),
            "scroll": self.fruit.nearest(0),
            "subscribe": self.subscribe.get(),
            "focus": names.get(self.root.focus_lastfor()),
            "dialog": self.dialog and {"comment": self.comment.get()},
            "window": [self.root.winfo_width(), self.root.winfo_height()],
            "events": self.events,
        }


form = Form()
form.root.tk.createfilehandler(
    sys.stdin, tk.READABLE, lambda *_: form_model.answer(form) or form.root.quit()
)
form.root.mainloop()
