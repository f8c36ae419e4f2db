name: A cancelled order leaves the revenue
hooks: address.py
launch: [chromium, "${hooks.url}"]
steps:
  - expect: Revenue is $572.00
  - click: Cancel in the row for Priya Nair
  - wait: Order 1005 cancelled is shown
  - expect: The table lists 4 orders
  - expect: Revenue is less than $500
