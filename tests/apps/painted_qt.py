"""A Qt window with a part that it paints itself, an empty part, a disabled tab and a menu."""

import sys

from PyQt5 import QtCore, QtGui, QtWidgets


class Painted(QtWidgets.QWidget):
    def paintEvent(self, _):
        if "painted" in sys.argv:
            QtGui.QPainter(self).drawText(self.rect(), QtCore.Qt.AlignCenter, "Review the invoice")


class Unnamed(QtWidgets.QPushButton):
    """A button whose caption is only painted."""

    def paintEvent(self, event):
        super().paintEvent(event)
        QtGui.QPainter(self).drawText(self.rect(), QtCore.Qt.AlignCenter, "Send parcel")


class Remark(QtWidgets.QStyledItemDelegate):
    """Paints more on a row than the row tells."""

    def paint(self, painter, option, index):
        super().paint(painter, option, index)
        painter.drawText(option.rect, QtCore.Qt.AlignRight, "Sales fell")


class Paper(QtWidgets.QWidget):
    """An area in which a drag draws a thin line."""

    points = ()

    def mouseMoveEvent(self, event):
        self.points += (event.pos(),)
        self.update()

    def paintEvent(self, _):
        QtGui.QPainter(self).drawPolyline(QtGui.QPolygon(self.points))


app = QtWidgets.QApplication(["painted"])
window = QtWidgets.QWidget(windowTitle="Painted")
column, tools = QtWidgets.QVBoxLayout(window), QtWidgets.QGroupBox("Tools")
button = QtWidgets.QPushButton("Ready")
button.setContextMenuPolicy(QtCore.Qt.ActionsContextMenu)
button.addAction(QtWidgets.QAction("Cut", button))
QtWidgets.QVBoxLayout(tools).addWidget(button)
column.addWidget(tools)
colour = "red" if "red" in sys.argv else "black"
column.addWidget(QtWidgets.QLabel("The kettle is on strike", styleSheet=f"color: {colour}"))
column.addWidget(tabs := QtWidgets.QTabBar())
tabs.addTab("First")
tabs.setTabEnabled(tabs.addTab("Later"), False)
column.addWidget(Painted(minimumWidth=240, minimumHeight=80))
if "more" in sys.argv:
    column.addWidget(Unnamed(clicked=lambda: window.setWindowTitle("Parcel sent")))
    column.addWidget(Paper(minimumWidth=240, minimumHeight=160))
if "pictured" in sys.argv:
    (chart := QtGui.QPixmap(240, 120)).fill(QtGui.QColor("white"))
    with QtGui.QPainter(chart) as painter:
        painter.drawText(40, 60, "Sales fell")
    column.addWidget(QtWidgets.QLabel(pixmap=chart))
if "delegated" in sys.argv:
    column.addWidget(months := QtWidgets.QListWidget())
    months.addItem("March")
    months.setItemDelegate(Remark(months))
if "scrolled" in sys.argv:
    names = QtWidgets.QVBoxLayout(inside := QtWidgets.QWidget())
    for number in range(1, 21):
        names.addWidget(QtWidgets.QCheckBox(f"Guest {number}"))
    (area := QtWidgets.QScrollArea(maximumHeight=90)).setWidget(inside)
    column.insertWidget(0, area)
window.show()
app.exec()
