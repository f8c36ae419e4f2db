"""Config files and `.env` files, and how far a project's are trusted."""
