name: A deletion is saved and survives a reload
launch: [/usr/bin/python3, stock.py]
steps:
  - click: Wing nut
  - click: the Delete button
  - expect: A dialog asks "Delete Wing nut from the list?"
  - click: "Yes"
  - menu: File > Save
  - wait: The status bar says Saved
  - menu: File > Reload
  - wait: The text "Loaded 5 items from stock.json" is shown
  - expect: There is no Wing nut in the table
