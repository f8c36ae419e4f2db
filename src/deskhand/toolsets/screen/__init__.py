"""The toolset that goes by a screenshot of a whole display."""
