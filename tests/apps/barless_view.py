"""A view that the wheel scrolls, and that has no bar. Usage: `barless_view.py VIEW.json`.

benchmarks/absence.py makes the file, and says what is in it.
"""

import json
import sys
from pathlib import Path
from types import SimpleNamespace

view = SimpleNamespace(**json.loads(Path(sys.argv[1]).read_text()))


def in_tk():
    import socket
    import tkinter as tk

    root = tk.Tk(className="parcels")
    root.client(socket.gethostname())
    root.option_add("*font", ("DejaVu Sans", -view.pixels))
    root.config(background=view.ground)
    canvas = tk.Canvas(
        root, width=view.width, height=view.height, bg=view.paper, highlightthickness=view.border
    )
    frame = tk.Frame(canvas, width=view.reach[0], height=view.reach[1], bg=view.paper)
    for kind, x, y, width, height, text in view.parts:
        if view.toolkit == "tk-canvas" or (kind, view.toolkit) == ("box", "tk-widgets"):
            if kind != "text":
                canvas.create_rectangle(x, y, x + width, y + height, fill="white", outline="grey")
            canvas.create_text(x, y, text=text, anchor="nw", font=("DejaVu Sans", -view.pixels))
            continue
        holder = frame if view.toolkit == "tk-frame" else canvas
        if kind == "text":
            widget = tk.Label(holder, text=text, background=view.paper)
        else:
            widget = tk.Frame(holder, width=width, height=height, bg="white", bd=1, relief="solid")
        if holder is frame:
            widget.place(x=x, y=y)
        else:
            canvas.create_window(x, y, window=widget, anchor="nw")
    if view.toolkit == "tk-frame":
        canvas.create_window(0, 0, window=frame, anchor="nw")
    canvas.config(scrollregion=(0, 0, *view.reach))
    canvas.yview_moveto(view.scrolled / view.reach[1])
    scroll = canvas.xview_scroll if view.is_wide else canvas.yview_scroll
    root.bind("<Button-4>", lambda _: scroll(-1, "units"))
    root.bind("<Button-5>", lambda _: scroll(1, "units"))
    if view.header:
        tk.Label(root, text=view.header, background=view.ground).pack(pady=6)
    canvas.pack(padx=view.margin, pady=view.margin)
    if view.footer:
        tk.Button(root, text=view.footer).pack(pady=6)
    tk.Frame(root, height=view.blank, background=view.ground).pack()
    root.mainloop()


def in_qt():
    from PyQt6 import QtCore, QtGui, QtWidgets

    class Painted(QtWidgets.QWidget):
        def paintEvent(self, _):
            with QtGui.QPainter(self) as painter:
                painter.fillRect(self.rect(), QtGui.QColor(view.paper))
                font = QtGui.QFont("DejaVu Sans")
                font.setPixelSize(view.pixels)
                painter.setFont(font)
                painter.translate(*((-view.scrolled, 0) if view.is_wide else (0, -view.scrolled)))
                painter.setBrush(QtGui.QColor("white"))
                for kind, x, y, width, height, text in view.parts:
                    if kind != "text":
                        painter.drawRect(x, y, width, height)
                    painter.drawText(QtCore.QPoint(x, y + view.pixels), text)

        def wheelEvent(self, event):
            view.scrolled = max(view.scrolled - event.angleDelta().y() // 4, 0)
            self.update()

    app = QtWidgets.QApplication(["parcels"])
    window = QtWidgets.QWidget()
    column = QtWidgets.QVBoxLayout(window)
    column.setContentsMargins(view.margin, view.margin, view.margin, view.margin + view.blank)
    column.addWidget(QtWidgets.QLabel(view.header or "Depot"))
    column.addWidget(painted := Painted())
    painted.setFixedSize(view.width, view.height)
    if view.footer:
        column.addWidget(QtWidgets.QPushButton(view.footer))
    window.show()
    app.exec()


in_qt() if view.toolkit == "qt" else in_tk()
