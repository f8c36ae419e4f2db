name: Editing a quantity changes the stock value
launch: [/usr/bin/python3, stock.py]
steps:
  - expect: The Edit button is disabled
  - click: the Padlock row
  - click: the Edit button
  - expect: The Name field shows Padlock
  - fill: {target: Quantity, value: 40}
  - click: the OK button
  - wait: The Edit item dialog is closed
  - expect: Padlock's quantity is 40
  - expect: The stock value is $648.20
