"""The host, one background process for a desktop, and its clients.

Importing this package imports nothing.
"""
