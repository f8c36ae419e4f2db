# GTK 4
name: Calculator multiplies
launch: [gnome-calculator]
tags: [gtk4]
steps:
  - click: the 6 button
  - click: the multiply button
  - click: the 7 button
  - click: the equals button
  - wait: The display shows "42"
