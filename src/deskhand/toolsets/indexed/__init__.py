"""The toolset that addresses elements by their number."""
