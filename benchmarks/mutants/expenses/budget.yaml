name: Going over the budget gives a warning
launch: [/usr/bin/python3, expenses.py]
steps:
  - expect: No over budget warning is shown
  - click: the Preferences tab
  - fill: {target: the Monthly budget field, value: 150}
  - click: the Save button
  - wait: '"Preferences saved" appears'
  - click: the Expenses tab
  - expect: The message "Over budget by $20.00" is visible
  - menu: File > Quit
