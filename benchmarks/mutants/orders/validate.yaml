name: An empty form is refused
hooks: address.py
launch: [chromium, "${hooks.url}"]
steps:
  - click: Create order
  - wait: The message "Customer name is required" is shown
  - expect: An error says to enter a valid email address
  - expect: The page says "Showing 5 of 5 orders"
