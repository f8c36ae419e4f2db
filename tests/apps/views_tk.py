"""Windows in Tk whose pixels are easy to misread. The argument says which."""

import socket
import sys
import tkinter as tk
from tkinter import messagebox, ttk

import form_model


class Views:
    def __init__(self, kind):
        self.root, self.chosen = tk.Tk(className="views"), list
        self.root.client(socket.gethostname())
        getattr(self, kind)()

    def table(self, width=92, **place):
        titles = ("Customer", "Status", "Count")
        table = ttk.Treeview(self.root, columns=titles, show="headings", height=7)
        for title in titles:
            table.heading(title, text=title)
            table.column(title, width=width, stretch=False)
        rows = [("Ada", "Paid", 1), ("Christopher Robinson", "Shipped", 7), ("Eve", "Open", 3)]
        for row in rows:
            table.insert("", "end", values=row)
        table.pack(padx=10, pady=(10, 0), **place)
        self.chosen = lambda: [table.set(row, "Customer") for row in table.selection()]
        ttk.Frame(self.root, height=10).pack(side="bottom")
        return table

    def wide(self):
        self.root.geometry("420x220")
        table = self.table(200, fill="x")
        bar = ttk.Scrollbar(self.root, orient="horizontal", command=table.xview)
        table.config(xscrollcommand=bar.set)
        bar.pack(fill="x", padx=10)

    def tracks(self):
        tracks = tk.Listbox(self.root, height=8)
        tracks.insert(0, *(f"Song {number}" for number in range(1, 31)))
        self.scrolled(tracks)
        self.chosen = lambda: [tracks.get(place) for place in tracks.curselection()]

    def settings(self, height=150, bar=ttk.Scrollbar):
        canvas = tk.Canvas(self.root, width=280, height=height, scrollregion=(0, 0, 280, 226))
        for line, name in enumerate(("Sound", "Music", "Hints", "News", "Offers", "Tracking")):
            canvas.create_window(4, line * 40 + 4, window=tk.Checkbutton(text=name), anchor="nw")
        self.scrolled(canvas, bar)

    def classic(self):
        """Only the last box is hidden, and the bar's thumb is slim."""
        self.settings(200, tk.Scrollbar)

    def parcels(self, count=39):
        """A canvas with no bar and no edge, which the wheel scrolls."""
        canvas = tk.Canvas(self.root, width=400, height=300, highlightthickness=0)
        for line in range(count):
            canvas.create_text(20, 20 + line * 30, anchor="w", text=f"Parcel number {line + 1}")
        canvas.create_text(20, 1200, anchor="w", text="Delivery failed")
        canvas.config(scrollregion=canvas.bbox("all"))
        canvas.bind("<Button-5>", lambda _: canvas.yview_scroll(1, "units"))
        canvas.pack()
        tk.Button(self.root, text="Close").pack(pady=(10, 90))

    def few_parcels(self):
        """The last line lies far below the others."""
        self.parcels(6)

    def short_list(self):
        names = tk.Listbox(self.root, height=8)
        names.insert(0, *(f"Parcel number {number}" for number in (5, 6, 7)))
        names.pack(padx=20, pady=20)

    def flat_list(self):
        """It looks like three labels."""
        ground = self.root["background"]
        names = tk.Listbox(self.root, height=3, bg=ground, borderwidth=0, highlightthickness=0)
        names.insert(0, *(f"Parcel number {number}" for number in (5, 6, 7)), "Delivery failed")
        names.pack(padx=20, pady=40)

    def scrolled(self, view, kind=ttk.Scrollbar):
        bar = kind(self.root, command=view.yview)
        view.config(yscrollcommand=bar.set)
        view.pack(side="left", padx=(10, 0), pady=10)
        bar.pack(side="left", fill="y", padx=(0, 10), pady=10)

    def login(self):
        def fail():
            address = f"postgresql://ada:{password.get()}@db.local:5432/main"
            messagebox.showerror("Error", f"Could not connect with the connection string {address}")

        tk.Label(self.root, text="Password").pack()
        (password := tk.Entry(self.root, show="*", width=34)).pack(padx=10)
        tk.Label(self.root, text="Separator").pack()
        (separator := tk.Entry(self.root, width=34)).pack()
        separator.insert(0, ",")
        tk.Button(self.root, text="Connect", command=fail).pack(pady=10)

    def question(self):
        """Save lays a frame over the window, as a dialog."""
        tk.Label(self.root, text="Meeting notes", width=40, height=8).pack()
        panel = tk.Frame(self.root, border=3, relief="raised", background="white")
        tk.Label(panel, text="Replace the file?", background="white").pack(padx=8, pady=8)
        tk.Button(panel, text="Replace").pack(pady=8)
        tk.Button(self.root, text="Save", command=lambda: panel.place(x=20, y=4)).pack(pady=8)

    def icon(self):
        tk.Label(self.root, text="Holiday photos").pack(padx=40, pady=10)
        tk.Button(self.root, bitmap="error", relief="flat", border=0).pack(pady=10)

    def choices(self):
        ttk.Style().theme_use("clam")
        kind, room, sound, lock = tk.StringVar(value="Meals"), tk.StringVar(), *self.switches()
        tk.Label(self.root, text="Kind").grid(row=0, column=0, padx=10, pady=10)
        tk.OptionMenu(self.root, kind, "Travel", "Meals", "Post").grid(row=0, column=1, sticky="w")
        tk.Label(self.root, text="Room").grid(row=1, column=0)
        rooms = [f"Room {number}" for number in range(1, 41)]
        box = ttk.Combobox(self.root, textvariable=room, values=rooms, state="readonly")
        box.grid(row=1, column=1, padx=(0, 10))
        box.current(0)
        self.chosen = lambda: [value.get() for value in (kind, room, sound, lock)]

    def switches(self):
        """The second turns itself on again."""
        sound, lock = tk.BooleanVar(value=False), tk.BooleanVar(value=True)
        for row, box in enumerate(
            (
                ttk.Checkbutton(text="Auto", variable=sound),
                ttk.Checkbutton(
                    text="Save automatically", variable=lock, command=lambda: lock.set(1)
                ),
            ),
            2,
        ):
            box.grid(row=row, column=0, columnspan=2, sticky="w", padx=10, pady=8)
        return sound, lock

    def state(self):
        self.root.update_idletasks()
        return {"chosen": self.chosen()}


views = Views(sys.argv[1])
views.root.tk.createfilehandler(
    sys.stdin, tk.READABLE, lambda *_: form_model.answer(views) or views.root.quit()
)
views.root.mainloop()
