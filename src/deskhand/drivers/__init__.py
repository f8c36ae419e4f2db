"""The only code that touches an app or the screen."""
