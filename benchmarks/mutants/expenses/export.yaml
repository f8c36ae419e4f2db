name: Every expense is exported
launch: [/usr/bin/python3, expenses.py]
steps:
  - expect: There are 5 expenses in the list
  - expect: The amount for Train ticket is $48.00
  - menu: File > Export CSV
  - wait: The status bar shows "Exported 5 expenses"
