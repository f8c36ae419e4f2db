"""A stock list in a wx.grid, whose cells are in no accessibility tree. Save writes stock.csv."""

from pathlib import Path

import wx
import wx.grid

COLUMNS = ["Part", "Count", "Price", "Change"]
ROWS = [
    ["Bolt", "120", "0.35", "-8"],
    ["Nut", "86", "0.15", "14"],
    ["Washer", "305", "0.05", "-21"],
    ["Hinge", "18", "4.60", "3"],
]


def main() -> None:
    app = wx.App()
    frame = wx.Frame(None, title="Stock list", size=(560, 320))
    panel = wx.Panel(frame)
    grid = wx.grid.Grid(panel)
    grid.CreateGrid(len(ROWS), len(COLUMNS))
    for column, label in enumerate(COLUMNS):
        grid.SetColLabelValue(column, label)
        for row, values in enumerate(ROWS):
            grid.SetCellValue(row, column, values[column])

    def save(_: wx.CommandEvent) -> None:
        grid.SaveEditControlValue()
        rows = ([grid.GetCellValue(r, c) for c in range(len(COLUMNS))] for r in range(len(ROWS)))
        Path("stock.csv").write_text("".join(",".join(row) + "\n" for row in rows))

    button = wx.Button(panel, label="Save")
    button.Bind(wx.EVT_BUTTON, save)
    sizer = wx.BoxSizer(wx.VERTICAL)
    sizer.Add(grid, 1, wx.EXPAND)
    sizer.Add(button, 0, wx.ALL | wx.ALIGN_RIGHT, 8)
    panel.SetSizer(sizer)
    frame.Show()
    app.MainLoop()


if __name__ == "__main__":
    main()
