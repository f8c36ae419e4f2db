name: Saved by an agent
app: stockroom
goal: Order a large part
hooks: order_hooks.py
env:
  password: $PASSWORD
steps:
  - fill:
      target: the Customer field
      value: '007'
  - fill:
      target: the Password field
      value: ${env.password}
  - select:
      target: Size
      value: ${hooks.order.size}
  - click: the Save button
  - expect: The text "saved 007" is shown
