name: A search finds one item, and the app quits
launch: [/usr/bin/python3, stock.py]
steps:
  - fill: {target: the search box, value: hinge}
  - wait: Only one row is left in the table
  - expect: The unit price of Brass hinge is $3.20
  - expect: The Location in the first row is "Aisle 2"
  - menu: File > Quit
