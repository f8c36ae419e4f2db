name: An expense is checked, added and counted
launch: [/usr/bin/python3, expenses.py]
steps:
  - fill: {target: the Description field, value: Desk lamp}
  - click: Add expense
  - expect: The error "Amount must be a number" is displayed
  - fill: {target: the Amount field, value: 24.50}
  - select: {target: the Category drop-down, value: Office}
  - click: Add expense
  - wait: The list contains Desk lamp
  - expect: The Desk lamp row shows Office and $24.50
  - expect: The total is $194.50
  - expect: The Description field is empty
