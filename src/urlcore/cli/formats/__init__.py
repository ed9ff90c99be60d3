"""The file formats that the command reads and writes."""
