name: Open orders can be sorted by total
hooks: address.py
launch: [chromium, "${hooks.url}"]
steps:
  - select: {target: the Show drop-down, value: Open}
  - wait: Maria Santos is not in the table
  - click: the Total column heading
  - wait: The table is sorted by Total, lowest first
  - expect: Tom Becker has more items than Priya Nair
