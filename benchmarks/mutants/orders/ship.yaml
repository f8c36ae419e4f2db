name: Shipping an order updates its row and the cards
hooks: address.py
launch: [chromium, "${hooks.url}"]
steps:
  - click: the Ship button in Tom Becker's row
  - wait: The text "Order 1002 shipped" appears
  - expect: Tom Becker's status is Shipped
  - expect: The Open orders card shows 2
  - expect: The Ship button for order 1002 is disabled
