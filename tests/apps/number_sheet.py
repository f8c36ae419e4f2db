"""Draws texts at given places, in Tk or in Qt. Usage: `number_sheet.py tk|qt CELLS.json`."""

import json
import sys
from pathlib import Path

SIZE = 1200, 800
cells = json.loads(Path(sys.argv[2]).read_text())
if sys.argv[1] == "tk":
    import tkinter

    root = tkinter.Tk()
    canvas = tkinter.Canvas(root, width=SIZE[0], height=SIZE[1], bg="white", highlightthickness=0)
    for x, y, text, family, pixels, is_bold in cells:
        font = family, -pixels, "bold" if is_bold else "normal"
        canvas.create_text(x, y, text=text, font=font, anchor="w")
    canvas.create_rectangle(0, 0, 4, 4, fill="#ff00ff", width=0)
    canvas.pack()
    root.mainloop()
else:
    from PyQt6 import QtGui, QtWidgets

    class Sheet(QtWidgets.QWidget):
        def paintEvent(self, _):
            with QtGui.QPainter(self) as painter:
                painter.fillRect(self.rect(), QtGui.QColor("white"))
                for x, y, text, family, pixels, is_bold in cells:
                    font = QtGui.QFont(family, weight=700 if is_bold else 400)
                    font.setPixelSize(pixels)
                    painter.setFont(font)
                    painter.drawText(x, y + 5, text)
                painter.fillRect(0, 0, 4, 4, QtGui.QColor("#ff00ff"))

    app = QtWidgets.QApplication(["sheet"])
    sheet = Sheet()
    sheet.setFixedSize(*SIZE)
    sheet.show()
    app.exec()
