"""From the labels of encodings to their numbers, and from their bytes to UTF-8."""
