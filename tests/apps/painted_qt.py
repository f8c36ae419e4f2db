"""A Qt window with a part that it paints itself, an empty part, and a context menu."""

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
column.addWidget(Painted(minimumWidth=240, minimumHeight=80))
window.show()
app.exec()
