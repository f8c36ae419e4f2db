name: A new order is priced and stored
hooks: address.py
launch: [chromium, "${hooks.url}"]
steps:
  - fill: {target: Customer name, value: Nora Evans}
  - fill: {target: the Email field, value: nora@example.org}
  - check: Express delivery
  - click: the Create order button
  - wait: A toast says "Order 1006 saved"
  - click: Refresh
  - expect: Nora Evans appears in the Orders table
  - expect: The Total for order 1006 is $34.00
