"""The toolset that takes plain English."""
