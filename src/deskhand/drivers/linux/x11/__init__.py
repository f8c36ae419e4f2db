"""Windows, pixels and input on an X server."""
