# GTK 3. The hooks give it a folder, and check the saved file from outside.
name: Mousepad saves a note
launch: [mousepad, --disable-server]
hooks: mousepad_hooks.py
tags: [gtk3]
steps:
  - fill: {target: the text area, value: "${hooks.note}"}
  - menu: Search > Find and Replace
  - fill: {target: the Search for field, value: world}
  - fill: {target: the Replace with field, value: Deskhand}
  - check: the Match case box
  - click: the Replace button
  - click: the Close button
  - expect: The text area contains "Hello, Deskhand"
  - menu: File > Save As
  - fill: {target: the Name field, value: "${hooks.folder}/note.txt"}
  - click: the Save button
  - wait: The window title contains "note.txt"
