"""What is on the screen as plain data, and pure functions over it."""
