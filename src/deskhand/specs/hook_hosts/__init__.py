"""The child processes that load a hooks file, one for each language."""
