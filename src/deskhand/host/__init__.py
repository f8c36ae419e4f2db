"""One background process for a desktop, and the ways to it. Importing this imports nothing."""
