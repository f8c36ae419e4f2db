name: Low stock can be picked out and sorted
launch: [/usr/bin/python3, stock.py]
steps:
  - check: Low stock only
  - wait: The status bar shows "Showing 3 of 6 items"
  - expect: Door handle is in the list
  - expect: Hex bolt is not shown
  - click: the Quantity column header
  - wait: The first row is Padlock
  - expect: The Quantity column is sorted in ascending order
