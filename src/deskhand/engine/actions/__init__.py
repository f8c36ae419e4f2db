"""Each kind of command: how it is prepared, what is sent on each route, and how it is checked."""
