"""A 1280x800 window in Tk: a form, and a table of 30 orders of which `page N` shows others."""

import random
import socket
import sys
import tkinter as tk
from tkinter import ttk

import form_model

GOODS = ["Oak shelf", "Brass hinge", "Wood glue", "Steel bolt", "Sandpaper", "Pine board"]
COLUMNS = ("Order", "Item", "Count", "Price", "Status")


class Ledger:
    def __init__(self):
        self.root, self.presses = tk.Tk(className="ledger"), []
        self.root.client(socket.gethostname())
        self.root.geometry("1280x800")
        self.table = ttk.Treeview(self.root, columns=COLUMNS, show="headings")
        self.table.pack(side="right", fill="both", expand=True, padx=8, pady=8)
        for name in COLUMNS:
            self.table.heading(name, text=name)
            self.table.column(name, width=150)
        for name in ("Name", "Street", "City", "Phone", "Notes"):
            tk.Label(self.root, text=name).pack(anchor="w", padx=8)
            tk.Entry(self.root, width=40).pack(anchor="w", padx=8, pady=(0, 10))
        for name in ("Urgent", "Gift"):
            tk.Checkbutton(self.root, text=name).pack(anchor="w", padx=8)
        for name in ("Save", "Print"):
            button = tk.Button(self.root, text=name, command=lambda name=name: self.press(name))
            button.pack(anchor="w", padx=8, pady=4)
        self.status = tk.Label(self.root, text="Ready")
        self.status.pack(anchor="w", padx=8)
        self.page("0")

    def press(self, name):
        self.presses.append(name)
        self.status.config(text=f"{name} {len(self.presses)}")

    def page(self, number):
        chance = random.Random(number)
        self.table.delete(*self.table.get_children())
        self.rows = [
            [
                f"AB-{chance.randrange(1000, 9999)}",
                chance.choice(GOODS),
                str(chance.randrange(1, 500)),
                f"{chance.uniform(-99, 999):.2f}",
                chance.choice(["Paid", "Open", "Sent"]),
            ]
            for _ in range(30)
        ]
        for row in self.rows:
            self.table.insert("", "end", values=row)

    def state(self):
        self.root.update_idletasks()
        return {"rows": self.rows, "presses": self.presses}


ledger = Ledger()
ledger.root.tk.createfilehandler(
    sys.stdin, tk.READABLE, lambda *_: form_model.answer(ledger) or ledger.root.quit()
)
ledger.root.mainloop()
