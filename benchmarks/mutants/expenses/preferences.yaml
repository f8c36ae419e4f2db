name: Preferences are kept
launch: [/usr/bin/python3, expenses.py]
steps:
  - click: the Preferences tab
  - fill: {target: Your name, value: Joanna}
  - select: {target: Currency, value: Euro}
  - uncheck: Warn me when I go over budget
  - click: Save
  - wait: The status bar says the preferences were saved
  - click: Revert
  - expect: The Your name field contains Joanna
  - expect: The currency is set to Euro
  - expect: The warn me checkbox is not ticked
