# Qt 5
name: FeatherPad replaces every match
launch: [featherpad, --standalone]
tags: [qt]
steps:
  - fill: {target: the text area, value: "one cat, two cats"}
  - menu: Search > Replace
  - fill: {target: the To be replaced field, value: cat}
  - fill: {target: the Replacing text field, value: dog}
  - click: the Replace all button
  - expect: The text area contains "one dog, two dogs"
