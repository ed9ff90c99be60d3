"""Finding URLs in plain text."""
