"""A Qt window with a tree, an empty table and a button that does nothing."""

from PyQt5 import QtWidgets

app = QtWidgets.QApplication(["views"], applicationDisplayName="Atlas")
tree, window = QtWidgets.QTreeWidget(columnCount=2), QtWidgets.QWidget(windowTitle="Views")
for group, names in {"Places": ("Home", "Desktop"), "Devices": ("Disk",)}.items():
    top = QtWidgets.QTreeWidgetItem(tree, [group])
    top.addChildren([QtWidgets.QTreeWidgetItem([name, "1"]) for name in names])
tree.expandAll()
tree.currentItemChanged.connect(lambda item, _: window.setWindowTitle(item.text(0)))
column = QtWidgets.QVBoxLayout(window)
for part in (tree, QtWidgets.QTableWidget(0, 2), QtWidgets.QPushButton("Nothing")):
    column.addWidget(part)
window.show()
app.exec()
