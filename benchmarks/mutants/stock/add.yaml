name: A new item joins the list
launch: [/usr/bin/python3, stock.py]
steps:
  - click: the Add item button
  - fill: {target: the SKU field, value: WS-700}
  - fill: {target: the Name field, value: Wood screws}
  - fill: {target: the Quantity field, value: 60}
  - click: OK
  - wait: The table has 7 rows
  - expect: Wood screws is listed in the table
  - expect: The Quantity of WS-700 is 60
  - expect: The status bar says "Added Wood screws"
