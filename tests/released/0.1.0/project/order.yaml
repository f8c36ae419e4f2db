name: An order is saved
app: stockroom
launch: [/usr/bin/python3, stockroom.py, witness]
env:
  customer: {name: Zoë}
  password: $STOCKROOM_PASSWORD
hooks: order_hooks.py
goal: Order a large part
tags: [orders, smoke]
timeout: 100000
steps:
  - include: flows/customer.yaml
  - select: {target: the Size drop-down, value: "${hooks.order.size}"}
  - check: Gift wrap
  - uncheck: the Express box
  - click: the second Add button
  - click: the Recuont button
  - click: the South cell
  - scroll: "down: the Towns list"
  - hover: the Help button
  - dblclick: the Crate button
  - rightclick: the Shelf button
  - drag: {source: the Crate button, target: the Shelf button}
  - mouse: {x: 100, y: 100}
  - press: Control+k
  - menu: File > Export
  - click: the Dismiss button
    optional: true
  - click: the Save button
  - wait: The text "saved ${env.customer.name} Lovelace" is shown
  - expect:
      - Gift wrap is checked
      - The Help button is left of the Crate button
      - There is no Delete button
      - The table has 2 rows
      - The text "Returns are free" is shown
  - expect: {that: The terms sound generous, within: the Terms group}
