"""A Qt window with a part that it paints itself, an empty part, a disabled tab and a menu."""

import sys

from PyQt5 import QtCore, QtGui, QtWidgets


class Painted(QtWidgets.QWidget):
    def paintEvent(self, _):
        if "painted" in sys.argv:
            QtGui.QPainter(self).drawText(self.rect(), QtCore.Qt.AlignCenter, "Review the invoice")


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
window.show()
app.exec()
