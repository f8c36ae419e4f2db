"""What the tests stand on: a client, real apps, and an eye on the X server."""
