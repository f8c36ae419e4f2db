"""The inspector: a local page with an app's live picture and tree, on which to try words."""
